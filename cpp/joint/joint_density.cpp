#include "coverset/joint/joint_density.h"

#include "coverset/distributions/density.h"

namespace coverset {

JointDensity JointDensity::calibrate(Values logDensities, Level level,
                                     const Conditions& conditions) {
  JointDensity method;
  Array<double> scores(logDensities.size());
  score(logDensities, scores);
  method.calibrateOn(std::move(scores), conditions, level);
  return method;
}

void JointDensity::score(Values logDensities, Output scores) {
  densityScores(logDensities, scores);
}

}  // namespace coverset
