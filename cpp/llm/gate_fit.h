// Turns a gate's examples into each group's thresholds.
#pragma once

#include <vector>

#include "coverset/llm/gate_rule.h"

namespace coverset {

// All that calibration needs of its examples, with a value for each in every array.
struct GateRows {
  // As in GateStanding.
  Values confidences;
  Values rivals;
  Values samples;
  // Of the likeliest right candidate, or 0 if none is right.
  Values truthProbabilities;
  // Whether the most likely candidate is wrong.
  ConstFlags wrong;
};

struct GateFit {
  // In the order that they first appear among the examples that were used. Without groups, one.
  std::vector<GateGroup> groups;
  // The first example used of each group. Empty without groups.
  std::vector<std::int32_t> firstRows;
  // The confidence, answers and wrong answers of each point in turn.
  std::vector<double> curve;
};

// `groups` has codes below `groupCount`, and `clusters` is as in clusters.h. Either may be empty.
GateFit fitGate(const GateRows& examples, const GateRule& rule, Indices groups,
                std::size_t groupCount, Indices clusters);

}  // namespace coverset
