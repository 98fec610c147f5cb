#include "coverset/forecasts/forecast_conformal.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

using Rows = Matrix<const double>;

ForecastConformal calibrate(Rows predictions, Rows y, Indices series, Indices cutoffs,
                            Indices totals, Values calendar, const ConeOptions& options,
                            std::size_t stride) {
  return ForecastConformal::calibrate({predictions, y, series, cutoffs, totals, calendar}, options,
                                      stride);
}

Cones predict(const ForecastConformal& model, Rows predictions, Indices series, double alpha) {
  return model.predict(predictions, series, alpha);
}

}  // namespace

COVERSET_UNIT(forecasts_forecast_conformal) {
  COVERSET_USES(forecasts_cones);
  Class<ForecastConformal, Saveable>("ForecastConformal")
      .restorable()
      .factory<&calibrate>(
          "calibrate(predictions, y, series, cutoffs, totals, calendar, options, stride)")
      .method<&predict>("predict(predictions, series, alpha)")
      .method<&ForecastConformal::summed>("summed(values, series)");
}

}  // namespace coverset::embind
