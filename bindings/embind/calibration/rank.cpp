#include "coverset/calibration/rank.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(calibration_rank) {
  value_object<Level>("Level").field("alpha", &Level::alpha).field("delta", &Level::delta);
  expose<&pointsNeeded>("pointsNeeded(level)");
}

}  // namespace coverset::embind
