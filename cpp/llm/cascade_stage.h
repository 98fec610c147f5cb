// One model of a cascade: how likely its answer is to be wrong, and when that ends the question.
#pragma once

#include <cmath>
#include <vector>

#include "coverset/base/archive.h"

namespace coverset {

// The confidence of a stage that was asked and gave no usable answer, and of one not yet asked.
inline constexpr double kNoAnswer = -kInfinity;
inline constexpr double kNotAsked = std::numeric_limits<double>::quiet_NaN();

// What one model said to one question.
struct StageReply {
  // Any finite number, higher for answers that are more likely right.
  double confidence = kNotAsked;
  // Stages that gave the same answer to this question have the same number.
  std::int32_t answer = 0;
  // Read only in calibration.
  bool correct = false;
  // The number of samples that the confidence is a share of, or 0.
  double samples = 0;
};

// A row for each question, and a column for each stage.
using StageReplies = Matrix<const StageReply>;

// A reply's risk is the estimated log-odds that it is wrong. Between these two risks, and without
// an answer, a question goes on to the next stage.
struct StageRule {
  double answerUpTo = -kInfinity;
  double deferAbove = kInfinity;

  bool operator==(const StageRule&) const = default;
};

struct CascadeStage {
  double cost = 0;
  // A stage that does not pay for itself is never asked.
  bool skipped = false;
  // Kept for JavaScript, which must not take probabilities for another kind of confidence.
  bool graded = false;
  double minSamples = 0;
  // Quantiles of the confidence, ascending. Only the order of confidences matters.
  std::vector<double> knots;
  // Of the logistic regression that gives the risk.
  std::vector<double> weights;
  StageRule rule;
  // How many of the examples it was asked, and how many it answered.
  double asked = 0;
  double answered = 0;

  void state(Archive& archive);
};

using Stages = std::span<const CascadeStage>;

// Only kConfident answers, and all but it and kNeedsStage defer.
enum class CascadeReason : std::uint8_t {
  kNeedsStage,
  kConfident,
  kLowConfidence,
  kNotCertified,
  kNoAnswer,
  kTooFewSamples
};
Names namesOf(CascadeReason reason);

struct CascadeStep {
  CascadeReason reason = CascadeReason::kNotCertified;
  // The stage to ask, or the one at which the question ended.
  std::size_t stage = 0;
};

// Sets `knots` and `minSamples`.
void learnScale(CascadeStage& own, StageReplies examples, std::size_t stage);
// Sets `weights`, which depend on which stages are skipped.
void learnWeights(std::span<CascadeStage> stages, StageReplies examples, std::size_t stage);

// The risk of each reply. One depends on that reply and the last one before it that is asked.
Array<double> risksOf(Stages stages, StageReplies replies);

inline double chanceOf(double logOdds) { return 1 / (1 + std::exp(-logOdds)); }

// What one stage does with its reply. kNeedsStage passes the question on.
inline CascadeReason judgeReply(const CascadeStage& stage, const StageReply& reply, double risk) {
  if (reply.confidence == kNoAnswer) return CascadeReason::kNeedsStage;
  if (reply.samples < stage.minSamples) return CascadeReason::kTooFewSamples;
  if (risk <= stage.rule.answerUpTo) return CascadeReason::kConfident;
  return risk > stage.rule.deferAbove ? CascadeReason::kLowConfidence : CascadeReason::kNeedsStage;
}

// Takes one question through the stages, as far as its replies go.
CascadeStep follow(Stages stages, std::span<const StageReply> replies, const double* risks);

}  // namespace coverset
