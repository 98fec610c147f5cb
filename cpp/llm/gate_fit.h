// Turns a gate's examples into each group's thresholds.
#pragma once

#include <optional>
#include <vector>

#include "coverset/llm/gate_rows.h"
#include "coverset/llm/signal_score.h"
#include "coverset/risk/error_rate.h"

namespace coverset {

inline constexpr std::size_t kCurveColumns = 3;

struct GateFit {
  // In the order that they first appear among the examples that were used. Without groups, one.
  std::vector<GateGroup> groups;
  // The first example used of each group. Empty without groups.
  std::vector<std::int32_t> firstRows;
  // The confidence, answers and wrong answers of each point in turn.
  std::vector<double> curve;
  bool graded = false;
  // The examples were picked for labelling, and so are no random sample themselves.
  bool picked = false;
  std::optional<SignalScore> signals;
  // How often each example was given, if more than once. It is 1 if copies are only suspected.
  std::size_t copies = 0;
};

// `groups` has codes below `groupCount`, and `clusters` is as in clusters.h. Either may be empty.
GateFit fitGate(const GateRows& examples, const GateRule& rule, Indices groups,
                std::size_t groupCount, Indices clusters);

// The rest is for a caller who divides the rows.

struct GateParts {
  // The rows that name the groups and are counted.
  Indices used;
  // Those that set the thresholds: a random sample of each group.
  Indices certifying;
  // A random sample of all groups together.
  Indices charted;
};

struct GateTest {
  ErrorWalk walk = {};
  // By default it comes from drawFor.
  std::optional<double> draw = {};
};

GateFit fitGroups(const GateRows& examples, const GateRule& rule, Indices groups,
                  std::size_t groupCount, GateParts parts, const GateTest& test);

}  // namespace coverset
