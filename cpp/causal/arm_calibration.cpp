#include "coverset/causal/arm_calibration.h"

#include "coverset/base/error.h"

namespace coverset {

Array<double> ArmCalibration::weightsOf(Values propensities, std::size_t rows) const {
  requireLength("propensities", propensities.size(), rows);
  Array<double> weights(rows);
  armWeights(propensities, treatedArm_, population_, weights);
  return weights;
}

void ArmCalibration::calibrate(const Bands& bands, Values y, Values propensities, double alpha,
                               Indices clusters) {
  const Array<double> weights = weightsOf(propensities, y.size());
  calibrateBands(bands, y, {alpha}, {.weights = weights, .clusters = clusters});
}

bool ArmCalibration::predictInto(const Bands& bands, Values propensities, double alpha,
                                 const IntervalsOut& out) const {
  const Array<double> weights = weightsOf(propensities, bands.lower.size());
  bool outweighed = false;
  BandMethod::predictInto(bands, {.alpha = alpha, .weights = weights, .outweighed = &outweighed},
                          out);
  return outweighed;
}

}  // namespace coverset
