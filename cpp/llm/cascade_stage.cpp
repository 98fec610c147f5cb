#include "coverset/llm/cascade_stage.h"

#include <array>

#include "coverset/base/order.h"
#include "coverset/llm/usual_samples.h"

namespace coverset {
namespace {

// A constant, the standing of a reply's confidence, whether the stage asked before it disagrees,
// and that stage's standing where it agrees and where it does not.
using Features = std::array<double, 5>;

constexpr std::size_t kMostKnots = 256;
// What few examples lean on: confidence and agreement are good signs, more so a confident model's.
// The finer effects are held closer to it, since a small sample says little about them.
constexpr Features kPriorWeights{-1, -5, 1, -1, 1};
constexpr Features kPriorPrecisions{0.25, 0.25, 6, 6, 6};
constexpr int kSweeps = 10;

// A confidence's place among the knots, from -1/2 to 1/2.
double standingOf(Values knots, double confidence, std::size_t below) {
  if (knots.empty()) return 0;
  std::size_t upTo = below;
  if (below < knots.size() && knots[below] == confidence) {
    upTo = std::upper_bound(knots.data() + below, knots.data() + knots.size(), confidence) -
           knots.data();
  }
  return (below + upTo) / (2.0 * knots.size()) - 0.5;
}

// The standing of each reply.
Array<double> standingsOf(Stages stages, StageReplies replies) {
  Array<double> standings(replies.flat().size());
  // Searches are quicker side by side.
  std::array<double, 64> below;
  for (std::size_t first = 0; first < replies.rows; first += below.size()) {
    const Output own(below.data(), std::min(below.size(), replies.rows - first));
    for (std::size_t stage = 0; stage < replies.columns; ++stage) {
      const auto at = [&](std::size_t i) { return (first + i) * replies.columns + stage; };
      const Values knots = stages[stage].knots;
      for (std::size_t i = 0; i < own.size(); ++i) own[i] = replies.data[at(i)].confidence;
      countBelow(knots, own, own);
      for (std::size_t i = 0; i < own.size(); ++i) {
        standings[at(i)] =
            standingOf(knots, replies.data[at(i)].confidence, static_cast<std::size_t>(own[i]));
      }
    }
  }
  return standings;
}

Features featuresOf(Stages stages, const StageReply* replies, const double* standings,
                    std::size_t stage) {
  Features features{1, standings[stage]};
  for (std::size_t before = stage; before-- > 0;) {
    if (stages[before].skipped) continue;
    const StageReply& earlier = replies[before];
    const bool agrees = earlier.confidence != kNoAnswer && earlier.answer == replies[stage].answer;
    features[2] = agrees ? -0.5 : 0.5;
    features[agrees ? 3 : 4] = standings[before];
    break;
  }
  return features;
}

double riskOf(const CascadeStage& stage, const Features& features) {
  double total = 0;
  for (std::size_t i = 0; i < features.size(); ++i) total += stage.weights[i] * features[i];
  return total;
}

}  // namespace

Names namesOf(CascadeReason /*reason*/) {
  static constexpr std::array kNames{"needs-stage",   "confident", "low-confidence",
                                     "not-certified", "no-answer", "too-few-samples"};
  return kNames;
}

void CascadeStage::state(Archive& archive) {
  archive.within("cost", cost, 0);
  archive.field("skipped", skipped);
  archive.field("graded", graded);
  archive.within("minSamples", minSamples, 0);
  archive.field("knots", knots);
  archive.field("weights", weights);
  archive.within("answerUpTo", rule.answerUpTo);
  archive.within("deferAbove", rule.deferAbove);
  archive.within("asked", asked, 0);
  archive.within("answered", answered, 0, asked);
  archive.require(weights.size() == Features().size(), "weights");
  for (const double weight : weights) archive.require(std::isfinite(weight), "weights");
  double last = -kInfinity;
  for (const double knot : knots) archive.require(std::exchange(last, knot) <= knot, "knots");
}

void learnScale(CascadeStage& own, StageReplies examples, std::size_t stage) {
  Array<double> confidences(examples.rows);
  Array<double> samples(examples.rows);
  std::size_t count = 0;
  for (std::size_t row = 0; row < examples.rows; ++row) {
    const StageReply& reply = examples.row(row)[stage];
    if (reply.confidence == kNoAnswer) continue;
    confidences[count] = reply.confidence;
    samples[count++] = reply.samples;
  }
  own.minSamples = usualSamples({samples.data(), count});
  sortValues({confidences.data(), count});
  const std::size_t knots = std::min(count, kMostKnots);
  own.knots = std::vector<double>(knots);
  for (std::size_t i = 0; i < knots; ++i) {
    own.knots[i] = confidences[(2 * i + 1) * count / (2 * knots)];
  }
}

void learnWeights(std::span<CascadeStage> stages, StageReplies examples, std::size_t stage) {
  CascadeStage& own = stages[stage];
  own.weights = std::vector<double>(kPriorWeights.begin(), kPriorWeights.end());
  Array<Features> features(examples.rows);
  const Array<double> standings = standingsOf(stages, examples);
  for (std::size_t row = 0, at = 0; row < examples.rows; ++row, at += examples.columns) {
    features[row] = featuresOf(stages, examples.data + at, &standings[at], stage);
  }
  // Newton's steps in one weight at a time. They are bounded, as a full one can overshoot.
  for (std::size_t step = 0; step < kSweeps * kPriorWeights.size(); ++step) {
    const std::size_t i = step % kPriorWeights.size();
    double slope = kPriorPrecisions[i] * (own.weights[i] - kPriorWeights[i]);
    double curvature = kPriorPrecisions[i];
    for (std::size_t row = 0; row < examples.rows; ++row) {
      const StageReply& reply = examples.row(row)[stage];
      const double x = features[row][i];
      if (x == 0 || reply.confidence == kNoAnswer) continue;
      const double chance = chanceOf(riskOf(own, features[row]));
      slope += x * (chance - (reply.correct ? 0 : 1));
      curvature += x * x * chance * (1 - chance);
    }
    own.weights[i] -= std::clamp(slope / curvature, -1.0, 1.0);
  }
}

Array<double> risksOf(Stages stages, StageReplies replies) {
  Array<double> risks = standingsOf(stages, replies);
  for (std::size_t first = 0; first < risks.size(); first += replies.columns) {
    // A risk replaces its standing, which only later stages need.
    for (std::size_t stage = replies.columns; stage-- > 0;) {
      risks[first + stage] =
          riskOf(stages[stage], featuresOf(stages, replies.data + first, &risks[first], stage));
    }
  }
  return risks;
}

CascadeStep follow(Stages stages, std::span<const StageReply> replies, const double* risks) {
  CascadeStep end;
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    if (stages[stage].skipped) continue;
    if (stage >= replies.size() || std::isnan(replies[stage].confidence)) {
      return {CascadeReason::kNeedsStage, stage};
    }
    const CascadeReason reason = judgeReply(stages[stage], replies[stage], risks[stage]);
    if (reason != CascadeReason::kNeedsStage) return {reason, stage};
    const bool silent = replies[stage].confidence == kNoAnswer;
    end = {silent ? CascadeReason::kNoAnswer : CascadeReason::kLowConfidence, stage};
  }
  return end;
}

}  // namespace coverset
