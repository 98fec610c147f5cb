#include "coverset/causal/treatment_effects.h"

#include "base/expose.h"
#include "coverset/causal/study_split.h"

namespace coverset::embind {
namespace {

void calibrate(ArmCalibration& arm, Values lower, Values upper, Values scales, Values y,
               Values propensities, double alpha, Indices clusters) {
  arm.calibrate({lower, upper, scales}, y, propensities, alpha, clusters);
}

bool predict(const ArmCalibration& arm, Values lower, Values upper, Values scales,
             Values propensities, double alpha, Output lowerOut, Output upperOut, Flags empty) {
  return arm.predictInto({lower, upper, scales}, propensities, alpha, {lowerOut, upperOut, empty});
}

void effects(Values treatedLower, Values treatedUpper, ConstFlags treatedEmpty, Values controlLower,
             Values controlUpper, ConstFlags controlEmpty, Output lower, Output upper,
             Flags empty) {
  TreatmentEffects::effects({treatedLower, treatedUpper, treatedEmpty},
                            {controlLower, controlUpper, controlEmpty}, {lower, upper, empty});
}

void observedEffects(ConstFlags treated, Values y, Values otherLower, Values otherUpper,
                     ConstFlags otherEmpty, Output lower, Output upper, Flags empty) {
  TreatmentEffects::observedEffects({treated, y}, {otherLower, otherUpper, otherEmpty},
                                    {lower, upper, empty});
}

double armCalibrationShare() { return kArmCalibrationShare; }

}  // namespace

COVERSET_UNIT(causal_treatment_effects) {
  COVERSET_USES(regression_band_method);
  exposeEnum<Population>("Population");
  Class<ArmCalibration, BandMethod>("ArmCalibration")
      .factory<&make<ArmCalibration, bool, Population, Range>>(
          "ofArm(treatedArm, population, range)")
      .method<&calibrate>("calibrateArm(lower, upper, scales, y, propensities, alpha, clusters)")
      .method<&predict>(
          "predictArm(lower, upper, scales, propensities, alpha, lowerOut, upperOut, empty)");
  Class<TreatmentEffects>("TreatmentEffects")
      .factory<&TreatmentEffects::alphaOfEachArm>("alphaOfEachArm(alpha)")
      .factory<&TreatmentEffects::unitsInArm>("unitsInArm(treated, treatedArm)")
      .factory<&effects>(
          "effects(treatedLower, treatedUpper, treatedEmpty, controlLower, controlUpper, "
          "controlEmpty, lower, upper, empty)")
      .factory<&observedEffects>(
          "observedEffects(treated, y, otherLower, otherUpper, otherEmpty, lower, upper, empty)");
  expose<&armCalibrationShare>("armCalibrationShare");
  expose<&propensityRows>("propensityRows(treated, controlTraining, treatedTraining, seed)");
  expose<&requirePropensities>("checkPropensities(propensities)");
  expose<&trimPropensities>("trimPropensities(propensities)");
}

}  // namespace coverset::embind
