// A gate's examples as columns, and their checks.
#pragma once

#include "coverset/llm/gate_rule.h"

namespace coverset {

// In place of a truth's probability, where it is known only that the top answer is wrong.
inline constexpr double kUnknownTruth = -1;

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

// Checks all that is known before a question is labelled.
void requireQuestions(const GateRows& examples, Indices groups, std::size_t groupCount,
                      Indices clusters);

// Checks the rest, and that it suits the rule.
void requireExamples(const GateRows& examples, const GateRule& rule, Indices clusters);

}  // namespace coverset
