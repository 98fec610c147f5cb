// A gate's two rules, and what they do with one question.
#pragma once

#include <variant>

#include "coverset/base/archive.h"

namespace coverset {

// With probability 1 - delta over the examples, at most maxError of the answers given are wrong.
struct ErrorRateRule {
  double maxError = 0.1;
  double delta = 0.05;
  // Settles borderline tests. Choose it before you see a result.
  std::uint64_t seed = 0;
};

// The set holds the truth with probability 1 - alpha, and the gate answers when it has from 1 to
// maxSetSize candidates. That does not limit the share of the answers that are wrong.
struct SetSizeRule {
  double alpha = 0.1;
  // If above 0: the chance, over the examples, that the miss rate exceeds alpha.
  double delta = 0;
  std::size_t maxSetSize = 1;
};

using GateRule = std::variant<ErrorRateRule, SetSizeRule>;

void requireRule(const GateRule& rule);
void ruleState(Archive& archive, GateRule& rule);

// One group's thresholds, and its counts among the calibration examples.
struct GateGroup {
  // Under the error rule, the least confidence that is answered. Infinite if none is.
  double minConfidence = kInfinity;
  // The least probability in a set. At 0 the set could be anything.
  double minProbability = 0;
  double size = 0;
  double answered = 0;
  double wrong = 0;
  // Examples whose truth had no probability.
  double missed = 0;
  // If the group never answers, the examples that would change that; else 0.
  double needed = 0;
  // The fewest samples that are answered, or 0 if the examples did not come from samples.
  double minSamples = 0;
  // The questions that the examples stand for. `answered` and `wrong` count among these.
  double traffic = 0;
};

// What a decision rests on.
struct GateStanding {
  // The probability of the most likely candidate, or 0 if that is no usable answer.
  double confidence = 0;
  // That of the first candidate that would make the set too large.
  double rival = 0;
  // The number of samples that the probabilities are shares of, or 0.
  double samples = 0;
  // The confidence is instead any finite number, and there always is an answer.
  bool graded = false;

  [[nodiscard]] bool hasAnswer() const { return graded || confidence > 0; }
};

enum class GateReason {
  kConfident,
  kSmallSet,
  kLowConfidence,
  kNotCertified,
  kLargeSet,
  kEmptySet,
  kUnboundedSet,
  kUnseenGroup,
  kTooFewSamples,
  kNoAnswer,
};
Names namesOf(GateReason);

// What follows from a reason. The set is the candidates whose probability is at least
// minProbability, the likeliest first, but no fewer than `fewest` and no more than `most`.
struct GateOutcome {
  bool answers = false;
  // The truth may be something that is not among the candidates.
  bool unbounded = true;
  double minProbability = 0;
  std::size_t fewest = 0;
  std::size_t most = kMostColumns;
};

// In both, a null group is one that calibration did not see.
GateReason judgeStanding(const GateRule& rule, const GateGroup* group, GateStanding standing);
GateOutcome outcomeOf(GateReason reason, const GateGroup* group);

}  // namespace coverset
