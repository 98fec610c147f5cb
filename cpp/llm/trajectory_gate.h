// Lets an agent act alone on some steps and ask on the others, so that with probability 1 - alpha a
// whole run has no wrong step taken without asking. A run is scored as ClaimFilter scores a
// response, by the highest confidence among its wrong steps.
//
// Each calibration run must go on from every wrong step as it would after a person corrected it.
// A gated run follows that same path until it takes a wrong step alone.
#pragma once

#include "coverset/llm/claim_filter.h"

namespace coverset {

// Runs end to end, without the steps that gave no usable action: those always ask.
using CheckedSteps = CheckedClaims;

class TrajectoryGate : public Calibrated {
 public:
  static constexpr const char* kKind = "TrajectoryGate";

  TrajectoryGate() = default;
  // `samples` has, for each step, the number of samples that its confidence is a share of, or is
  // empty. `graded` is kept for JavaScript, which must not take probabilities for other
  // confidences.
  TrajectoryGate(Values samples, bool graded);

  static TrajectoryGate calibrate(const CheckedSteps& runs, Level level = {},
                                  const Conditions& conditions = {}, Values samples = {});

  // Whether to take a step without asking. The query is of its run.
  [[nodiscard]] bool actsAlone(double confidence, const Query& query = {},
                               double samples = 0) const;

  void state(Archive& archive) override;

 private:
  double minSamples_ = 0;
  bool graded_ = false;
};

}  // namespace coverset
