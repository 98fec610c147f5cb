// How a study's units are divided when its models are fitted to a table. Each arm has a TablePlan
// of its own, over the units that TreatmentEffects::unitsInArm gives.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// More than a plan would hold out: weights thin the calibration, and an effect needs each arm at
// alpha / 2.
inline constexpr double kArmCalibrationShare = 0.4;

// The units that train either arm's model, in random order, for a model of the propensities. Each
// list has places among the units of its arm.
std::vector<std::int32_t> propensityRows(ConstFlags treated, Indices controlTraining,
                                         Indices treatedTraining, std::uint64_t seed);

}  // namespace coverset
