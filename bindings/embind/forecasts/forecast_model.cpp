#include "coverset/forecasts/forecast_model.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

ForecastModel fit(Values y, Indices starts, Values futureTimes, bool named, std::size_t horizon,
                  const ConeOptions& options, std::size_t period) {
  return ForecastModel::fit({y, starts, futureTimes, named}, horizon, options, period);
}

Cones predict(const ForecastModel& model, double alpha) { return model.predict(alpha); }

}  // namespace

COVERSET_UNIT(forecasts_forecast_model) {
  COVERSET_USES(forecasts_cones);
  Class<ForecastModel, Saveable>("ForecastModel")
      .restorable()
      .factory<&fit>("fit(y, starts, futureTimes, named, horizon, options, period)")
      .method<&predict>("predict(alpha)");
}

}  // namespace coverset::embind
