#include "coverset/llm/answer_gate.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"

namespace coverset {
namespace {

// Room for an API's rounding.
constexpr double kLargestProbability = 1.001;
constexpr std::size_t kCurveColumns = 3;
// A save has a row of these for each group.
constexpr std::array kGroupColumns{&GateGroup::minConfidence, &GateGroup::minProbability,
                                   &GateGroup::size,          &GateGroup::answered,
                                   &GateGroup::wrong,         &GateGroup::missed,
                                   &GateGroup::needed,        &GateGroup::minSamples};

// One question's candidates, checked. Equal ones keep their order.
class RankedCandidates {
 public:
  explicit RankedCandidates(Values probabilities, std::ptrdiff_t row = kNowhere)
      : negated_(probabilities.size()) {
    if (negated_.size() > kMostColumns) {
      refuseAs("too-large", "probabilities", "must number at most 2000000", negated_.size(), row);
    }
    for (std::size_t place = 0; place < probabilities.size(); ++place) {
      const double value = probabilities[place];
      if (!(value >= 0 && value <= kLargestProbability)) {
        refuse("probabilities", "must be a number from 0 to 1", value, row, place);
      }
      negated_[place] = -std::min(value, 1.0);
    }
    order_ = ascendingOrder(negated_);
  }

  // Places, from the most likely.
  [[nodiscard]] Indices order() const { return order_; }
  [[nodiscard]] double at(std::size_t place) const { return -negated_[place]; }
  [[nodiscard]] double atRank(std::size_t rank) const {
    return rank < order_.size() ? at(order_[rank]) : 0;
  }

  [[nodiscard]] GateStanding standing(const GateRule& rule, std::size_t samples) const {
    const auto* sets = std::get_if<SetSizeRule>(&rule);
    return {atRank(0), atRank(sets != nullptr ? sets->maxSetSize : 1),
            static_cast<double>(samples)};
  }

 private:
  std::vector<double> negated_;
  std::vector<std::int32_t> order_;
};

// Owns the arrays of a GateRows.
struct ExampleColumns {
  std::vector<double> confidences;
  std::vector<double> rivals;
  std::vector<double> samples;
  std::vector<double> truthProbabilities;
  std::vector<std::uint8_t> wrong;

  ExampleColumns(std::span<const GateExample> examples, const GateRule& rule) {
    for (std::size_t row = 0; row < examples.size(); ++row) {
      const auto& [probabilities, truth, sampleCount] = examples[row];
      const RankedCandidates ranked(probabilities, row);
      if (truth && *truth >= probabilities.size()) {
        refuse("truth", "must be the place of a candidate", *truth, row);
      }
      const GateStanding standing = ranked.standing(rule, sampleCount);
      confidences.push_back(standing.confidence);
      rivals.push_back(standing.rival);
      samples.push_back(standing.samples);
      truthProbabilities.push_back(truth ? ranked.at(*truth) : 0);
      wrong.push_back(!truth || *truth != static_cast<std::size_t>(ranked.order()[0]));
    }
  }
};

GateSummary summarize(std::span<const GateGroup> groups) {
  double size = 0;
  double answered = 0;
  double wrong = 0;
  for (const GateGroup& group : groups) {
    size += group.size;
    answered += group.answered;
    wrong += group.wrong;
  }
  // With groups, the first to answer is the one that needs the least growth.
  double needed = kInfinity;
  for (const GateGroup& group : groups) {
    const double growth = size > 0 ? size / group.size : 1;
    needed = group.needed > 0 ? std::min(needed, group.needed * growth) : 0;
  }
  return {size, answered / std::max(size, 1.0), wrong / std::max(answered, 1.0), std::ceil(needed)};
}

}  // namespace

AnswerGate::AnswerGate(GateRule rule, GateNote note)
    : rule_(rule), note_(std::move(note)), groups_(1) {
  requireRule(rule_);
}

AnswerGate AnswerGate::calibrate(std::span<const GateExample> examples, const GateRule& rule,
                                 const Conditions& conditions, GateNote note) {
  if (given(conditions.weights)) {
    refuseAs("invalid-input", "weights", "cannot be used with a gate");
  }
  AnswerGate gate(rule, std::move(note));
  const Strata strata(examples.size(), conditions, {});
  const ExampleColumns own(examples, rule);
  const Labels& labels = conditions.groups.labels;
  const std::vector<std::int32_t> firstRows = gate.calibrateOn(
      {own.confidences, own.rivals, own.samples, own.truthProbabilities, own.wrong}, strata.cells(),
      labels.size(), strata.clusters());
  std::vector<Label> names;
  names.reserve(firstRows.size());
  for (const std::int32_t row : firstRows) names.push_back(labels[strata.cells()[row]]);
  if (gate.labels_) gate.labels_ = Labels::named(std::move(names));
  return gate;
}

std::vector<std::int32_t> AnswerGate::calibrateOn(const GateRows& examples, Indices groups,
                                                  std::size_t groupCount, Indices clusters) {
  GateFit fit = fitGate(examples, rule_, groups, groupCount, clusters);
  labels_.reset();
  if (!groups.empty()) labels_.emplace(fit.groups.size());
  groups_ = std::move(fit.groups);
  curve_ = std::move(fit.curve);
  return std::move(fit.firstRows);
}

GateDecision AnswerGate::decide(Values probabilities, const GateQuery& query) const {
  const std::size_t group = groupCode(query.group);
  const RankedCandidates ranked(probabilities);
  const GateStanding standing = ranked.standing(rule_, query.samples);
  const GateReason reason = judge(standing, group);
  const GateOutcome cut = outcome(reason, group);
  const Indices order = ranked.order().first(std::min(cut.most, probabilities.size()));
  std::size_t size = cut.fewest;
  while (size < order.size() && ranked.atRank(size) >= cut.minProbability) ++size;
  return {cut.answers,
          reason,
          {order.begin(), order.begin() + size},
          cut.unbounded,
          standing.confidence};
}

std::vector<double> AnswerGate::score(std::span<const GateExample> examples) {
  std::vector<double> scores = ExampleColumns(examples, {}).truthProbabilities;
  toScores(scores);
  return scores;
}

void AnswerGate::toScores(Output probabilities) {
  requireWithin("probabilities", probabilities, {0, 1});
  for (double& value : probabilities) value = 1 - value;
}

void AnswerGate::requireNote(const GateNote& expected) const {
  const char* rule = "must be the one that the gate was calibrated for";
  if (expected.model && expected.model != note_.model) refuseAs("gate-mismatch", "model", rule);
  if (expected.promptHash && expected.promptHash != note_.promptHash) {
    refuseAs("gate-mismatch", "prompt", rule);
  }
}

std::size_t AnswerGate::groupCode(const std::optional<Label>& label) const {
  requireSameUse("group", label.has_value(), labels_.has_value());
  return label && labels_ ? labels_->find({&*label, 1}).view()[0] : 0;
}

double AnswerGate::threshold(std::size_t group) const {
  const GateGroup own = group < groups_.size() ? groups_[group] : GateGroup();
  return std::holds_alternative<ErrorRateRule>(rule_) ? own.minConfidence : own.minProbability;
}

GateSummary AnswerGate::summary() const { return summarize(groups_); }

GateSummary AnswerGate::summaryOf(std::size_t group) const {
  if (group >= groups_.size()) {
    refuseAs("unknown-label", "group", "must be one that calibration saw");
  }
  return summarize({&groups_[group], 1});
}

std::size_t AnswerGate::curveSize() const { return curve_.size() / kCurveColumns; }

GateCurvePoint AnswerGate::curvePoint(std::size_t index) const {
  if (index >= curveSize()) refuse("index", "must be below the size of the curve", index);
  const double* point = &curve_[index * kCurveColumns];
  return {point[0], point[1] / summary().size, point[2] / point[1]};
}

bool AnswerGate::hasConstantConfidence() const {
  return curveSize() == 1 && curve_[1] > 1 && curve_[2] > 0;
}

void AnswerGate::state(Archive& archive) {
  ruleState(archive, rule_);
  archive.field("model", note_.model);
  archive.field("promptHash", note_.promptHash);
  archive.field("groups", labels_);
  groupsState(archive);
  archive.field("curve", curve_);
  archive.require(curve_.size() % kCurveColumns == 0, "curve");
  for (const double value : curve_) archive.require(value >= 0, "curve");
}

void AnswerGate::groupsState(Archive& archive) {
  // Format 1 has no last column, and takes any number of samples.
  const auto columns = std::span(kGroupColumns.data(), kGroupColumns.size())
                           .first(kGroupColumns.size() - (archive.version() == 1 ? 1 : 0));
  std::vector<double> table;
  for (const GateGroup& group : groups_) {
    for (const auto column : columns) table.push_back(group.*column);
  }
  archive.field("cells", table);
  if (!archive.reads()) return;
  const std::size_t count = labels_ ? labels_->size() : 1;
  archive.require(count > 0 && table.size() == count * columns.size(), "cells");
  groups_ = std::vector<GateGroup>(count);
  for (std::size_t at = 0; at < table.size(); ++at) {
    archive.require(table[at] >= 0, "cells");
    groups_[at / columns.size()].*columns[at % columns.size()] = table[at];
  }
}

}  // namespace coverset
