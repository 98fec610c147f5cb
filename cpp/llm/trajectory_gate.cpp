#include "coverset/llm/trajectory_gate.h"

#include "coverset/base/error.h"
#include "coverset/llm/usual_samples.h"

namespace coverset {

TrajectoryGate::TrajectoryGate(Values samples, bool graded) : graded_(graded) {
  requireWithin("samples", samples, {0, kInfinity});
  minSamples_ = usualSamples(samples);
}

TrajectoryGate TrajectoryGate::calibrate(const CheckedSteps& runs, Level level,
                                         const Conditions& conditions, Values samples) {
  if (!samples.empty()) requireLength("samples", samples.size(), runs.confidences.size());
  TrajectoryGate gate(samples, false);
  gate.calibrateOn(ClaimFilter::score(runs), conditions, level);
  return gate;
}

bool TrajectoryGate::actsAlone(double confidence, const Query& query, double samples) const {
  requireFinite("confidence", Values(&confidence, 1));
  return samples >= minSamples_ && confidence > threshold(query);
}

void TrajectoryGate::state(Archive& archive) {
  calibrationState(archive);
  archive.within("minSamples", minSamples_, 0);
  archive.field("graded", graded_);
}

}  // namespace coverset
