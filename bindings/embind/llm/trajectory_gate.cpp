#include "coverset/llm/trajectory_gate.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(llm_trajectory_gate) {
  COVERSET_USES(calibration_calibrated);
  Class<TrajectoryGate, Calibrated>("TrajectoryGate")
      .restorable()
      .factory<&make<TrajectoryGate, Values, bool>>("create(samples, graded)");
}

}  // namespace coverset::embind
