#include "coverset/causal/study_split.h"

#include "coverset/base/error.h"
#include "coverset/calibration/clusters.h"
#include "coverset/causal/treatment_effects.h"

namespace coverset {

std::vector<std::int32_t> propensityRows(ConstFlags treated, Indices controlTraining,
                                         Indices treatedTraining, std::uint64_t seed) {
  std::vector<std::uint8_t> trains(treated.size());
  for (const bool treatedArm : {false, true}) {
    const auto units = TreatmentEffects::unitsInArm(treated, treatedArm);
    const Indices places = treatedArm ? treatedTraining : controlTraining;
    requireIndices("training", places, units.size());
    for (const std::int32_t place : places) trains[units[place]] = 1;
  }
  // The arms' own splits use `seed`.
  std::vector<std::int32_t> rows = shuffledRows(treated.size(), seed + 1);
  std::erase_if(rows, [&](std::int32_t row) { return trains[row] == 0; });
  return rows;
}

}  // namespace coverset
