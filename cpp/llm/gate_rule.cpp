#include "coverset/llm/gate_rule.h"

#include <cmath>

#include "coverset/base/error.h"

namespace coverset {
namespace {

void requireShare(const char* field, double value) {
  if (!(value > 0 && value < 1)) refuseOption(field, "must be a number above 0 and below 1", value);
}

}  // namespace

void requireRule(const GateRule& rule) {
  if (const auto* error = std::get_if<ErrorRateRule>(&rule)) {
    requireShare("maxError", error->maxError);
    requireShare("delta", error->delta);
    const auto seed = static_cast<double>(static_cast<std::int64_t>(error->seed));
    if (std::abs(seed) >= 0x1p53) refuseOption("seed", "must be below 2^53, as saves need", seed);
  } else if (const auto* sets = std::get_if<SetSizeRule>(&rule)) {
    requireShare("alpha", sets->alpha);
    if (sets->delta != 0) requireShare("delta", sets->delta);
    if (sets->maxSetSize < 1 || sets->maxSetSize > kMostColumns) {
      refuseOption("maxSetSize", "must be a whole number from 1 to 2000000", sets->maxSetSize);
    }
  }
}

void ruleState(Archive& archive, GateRule& rule) {
  if (archive.reads()) rule = archive.has("alpha", false) ? GateRule(SetSizeRule()) : GateRule();
  if (auto* error = std::get_if<ErrorRateRule>(&rule)) {
    archive.field("maxError", error->maxError);
    archive.field("delta", error->delta);
    archive.field("seed", error->seed);
  } else if (auto* sets = std::get_if<SetSizeRule>(&rule)) {
    archive.require(!archive.has("maxError", false), "maxError");
    archive.field("alpha", sets->alpha);
    archive.optional("delta", sets->delta, 0.0);
    archive.count("maxSetSize", sets->maxSetSize, kMostColumns);
  }
  requireRule(rule);
}

Names namesOf(GateReason /*reason*/) {
  static constexpr std::array kNames{
      "confident", "small-set",     "low-confidence", "not-certified",   "large-set",
      "empty-set", "unbounded-set", "unseen-group",   "too-few-samples", "no-answer"};
  return kNames;
}

GateReason judgeStanding(const GateRule& rule, const GateGroup* group, GateStanding standing) {
  using enum GateReason;
  if (group == nullptr) return kUnseenGroup;
  if (!standing.hasAnswer()) return kNoAnswer;
  if (standing.samples < group->minSamples) return kTooFewSamples;
  if (std::holds_alternative<ErrorRateRule>(rule)) {
    if (group->minConfidence == kInfinity) return kNotCertified;
    return standing.confidence >= group->minConfidence ? kConfident : kLowConfidence;
  }
  if (group->minProbability == 0) return kUnboundedSet;
  if (standing.confidence < group->minProbability) return kEmptySet;
  return standing.rival < group->minProbability ? kSmallSet : kLargeSet;
}

GateOutcome outcomeOf(GateReason reason, const GateGroup* group) {
  using enum GateReason;
  if (reason == kConfident) return {.answers = true, .unbounded = false, .fewest = 1, .most = 1};
  // The calibration says nothing about shares of fewer samples.
  if (group == nullptr || reason == kTooFewSamples) return {};
  return {.answers = reason == kSmallSet,
          .unbounded = group->minProbability == 0,
          .minProbability = group->minProbability,
          .fewest = reason == kLowConfidence || reason == kNotCertified ? 1U : 0U};
}

}  // namespace coverset
