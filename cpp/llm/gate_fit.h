// Turns a gate's examples into each group's thresholds.
#pragma once

#include <optional>
#include <vector>

#include "coverset/llm/gate_rule.h"
#include "coverset/llm/signal_score.h"
#include "coverset/risk/error_rate.h"

namespace coverset {

// In place of a truth's probability, where it is known only that the top answer is wrong.
inline constexpr double kUnknownTruth = -1;
inline constexpr std::size_t kCurveColumns = 3;

// All that calibration needs of its examples, with a value for each in every array. All but
// `confidences` and `wrong` may be empty.
struct GateRows {
  // As in GateStanding.
  Values confidences = {};
  Values rivals = {};
  Values samples = {};
  // Of the likeliest right candidate, or 0 if none is right.
  Values truthProbabilities = {};
  // Whether the most likely candidate is wrong.
  ConstFlags wrong = {};
  // As in GateStanding.
  bool graded = false;
  Matrix<const double> signals = {};
  // As in calibration/label_chances.h.
  Values labelChances = {};
  double leastChance = 1;

  [[nodiscard]] GateStanding standing(std::size_t row) const;
};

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

// Checks all that is known before a question is labelled.
void requireQuestions(const GateRows& examples, Indices groups, std::size_t groupCount,
                      Indices clusters);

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
