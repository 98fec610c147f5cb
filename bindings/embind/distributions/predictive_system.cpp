#include "coverset/distributions/predictive_system.h"

#include "calibration/query.h"

namespace coverset::embind {
namespace {

using Method = PredictiveSystem;

void score(const Method& method, Values predictions, Values scales, Values y, std::size_t side,
           Output out) {
  method.score({predictions, scales}, y, side, out);
}

std::size_t predict(const Method& method, Values predictions, Values scales, const Query& query,
                    Output lower, Output upper, Flags empty) {
  return method.predictInto({predictions, scales}, query, {lower, upper, empty});
}

void cdf(const Method& method, Values predictions, Values scales, Values y, const Query& query,
         double tau, Output out) {
  method.cdfInto({predictions, scales}, y, query, tau, out);
}

void exceedance(const Method& method, Values predictions, Values scales, Values y,
                const Query& query, double tau, Output out) {
  method.exceedanceInto({predictions, scales}, y, query, tau, out);
}

void percentile(const Method& method, Values predictions, Values scales, double level,
                const Query& query, Output out) {
  method.percentileInto({predictions, scales}, level, query, out);
}

void crps(const Method& method, Values predictions, Values scales, Values y, const Query& query,
          Output out) {
  method.crpsInto({predictions, scales}, y, query, out);
}

}  // namespace

COVERSET_UNIT(distributions_predictive_system) {
  COVERSET_USES(calibration_calibrated);
  Class<Method, Calibrated>("PredictiveSystem")
      .restorable()
      .factory<&make<Method, Range, bool>>("create(range, scaled)")
      .method<&score>("score(predictions, scales, y, side, out)")
      .method<&predict>("predict(predictions, scales, query, lower, upper, empty)")
      .method<&cdf>("cdf(predictions, scales, y, query, tau, out)")
      .method<&exceedance>("exceedance(predictions, scales, y, query, tau, out)")
      .method<&percentile>("percentile(predictions, scales, level, query, out)")
      .method<&crps>("crps(predictions, scales, y, query, out)");
}

}  // namespace coverset::embind
