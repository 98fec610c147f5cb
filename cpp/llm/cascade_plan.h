// Lists the routings that a cascade will test, from examples that will not certify it. Nothing here
// bears on the promise: a poor list only costs more.
#pragma once

#include "coverset/llm/cascade_stage.h"
#include "coverset/risk/error_rate.h"

namespace coverset {

struct PlanGoal {
  ErrorLimit limit;
  double deferCost = 0;
  // How many other examples the test will have.
  std::size_t certifying = 0;
};

// Learns the risks of stages that have only their costs, and which of them to skip. Returns a rule
// for each stage, routing after routing, from the one that is surest to pass to ever cheaper ones.
std::vector<StageRule> planCascade(std::span<CascadeStage> stages, StageReplies examples,
                                   const PlanGoal& goal);

}  // namespace coverset
