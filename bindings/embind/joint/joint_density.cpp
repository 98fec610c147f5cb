#include "coverset/joint/joint_density.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(joint_joint_density) {
  COVERSET_USES(calibration_calibrated);
  Class<JointDensity, Calibrated>("JointDensity")
      .restorable()
      .factory<&JointDensity::score>("score(logDensities, out)");
}

}  // namespace coverset::embind
