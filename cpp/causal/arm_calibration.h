// One arm of a study: a band for its outcome, calibrated on the units that were in the arm and
// weighted to stand for another population. See treatment_effects.h.
#pragma once

#include "coverset/causal/importance_weights.h"
#include "coverset/regression/band_method.h"

namespace coverset {

// It saves as a BandMethod does. The arm and the population are for its owner to know.
class ArmCalibration : public BandMethod {
 public:
  ArmCalibration(bool treatedArm, Population population, Range range = {})
      : BandMethod({.range = range}), treatedArm_(treatedArm), population_(population) {}

  // The rows are units of this arm that its model was not trained on. A propensity is a unit's
  // chance of being treated, whichever the arm.
  void calibrate(const Bands& bands, Values y, Values propensities, double alpha,
                 Indices clusters = {});

  // Returns whether some unit outweighs the calibration, and so gets the whole range.
  bool predictInto(const Bands& bands, Values propensities, double alpha,
                   const IntervalsOut& out) const;

 private:
  [[nodiscard]] Array<double> weightsOf(Values propensities, std::size_t rows) const;

  bool treatedArm_;
  Population population_;
};

}  // namespace coverset
