#include "coverset/risk/threshold_control.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

ThresholdControl calibrate(Values scores, bool single, Indices y, int rate, double target,
                           double delta, Indices groups, std::size_t groupCount, Values weights,
                           Indices clusters) {
  return ThresholdControl::calibrate(scores, y, {static_cast<Rate>(rate), target, delta},
                                     {{Codes(groups), Labels(groupCount)}, weights, clusters},
                                     single);
}

void predict(const ThresholdControl& method, Values scores, bool single, Indices groups,
             Flags flags) {
  method.predictInto(scores, Codes(groups), single, flags);
}

}  // namespace

COVERSET_UNIT(risk_threshold_control) {
  Class<ThresholdControl, Saveable>("ThresholdControl")
      .restorable()
      .factory<&calibrate>(
          "calibrate(scores, single, y, rate, target, delta, groups, groupCount, weights, "
          "clusters)")
      .method<&ThresholdControl::rowsNeeded>("rowsNeeded")
      .method<&predict>("predict(scores, single, groups, flags)");
}

}  // namespace coverset::embind
