#include "base/expose.h"
#include "coverset/learners/training_rows.h"

namespace coverset::embind {

COVERSET_UNIT(learners_tuning) {
  value_object<LearnerTuning>("LearnerTuning")
      .field("seed", &LearnerTuning::seed)
      .field("degree", &LearnerTuning::degree)
      .field("trees", &LearnerTuning::trees)
      .field("leafSize", &LearnerTuning::leafSize)
      .field("folds", &LearnerTuning::folds)
      .field("branches", &LearnerTuning::branches);
}

}  // namespace coverset::embind
