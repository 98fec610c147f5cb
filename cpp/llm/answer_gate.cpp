#include "coverset/llm/answer_gate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "coverset/base/error.h"
#include "coverset/base/pick.h"

namespace coverset {
namespace {

// A save has a row of these for each group.
constexpr std::array kGroupColumns{
    &GateGroup::minConfidence, &GateGroup::minProbability, &GateGroup::size,
    &GateGroup::answered,      &GateGroup::wrong,          &GateGroup::missed,
    &GateGroup::needed,        &GateGroup::minSamples,     &GateGroup::traffic};

GateSummary summarize(std::span<const GateGroup> groups) {
  double size = 0;
  double traffic = 0;
  double answered = 0;
  double wrong = 0;
  for (const GateGroup& group : groups) {
    size += group.size;
    traffic += group.traffic;
    answered += group.answered;
    wrong += group.wrong;
  }
  // With groups, the first to answer is the one that needs the least growth.
  double needed = kInfinity;
  for (const GateGroup& group : groups) {
    const double growth = group.size > 0 ? size / group.size : std::max(size, 1.0);
    needed = group.needed > 0 ? std::min(needed, group.needed * growth) : 0;
  }
  return {size, answered / std::max(traffic, 1.0), wrong / std::max(answered, 1.0),
          std::ceil(needed)};
}

}  // namespace

AnswerGate::AnswerGate(GateRule rule, GateNote note)
    : rule_(rule), note_(std::move(note)), groups_(1) {
  requireRule(rule_);
}

AnswerGate AnswerGate::ofRows(const GateRows& examples, const GateRule& rule,
                              const Conditions& conditions, GateNote note) {
  AnswerGate gate(rule, std::move(note));
  const Strata strata = gateStrata(examples.wrong.size(), conditions);
  const Labels& labels = conditions.groups.labels;
  const std::vector<std::int32_t> firstRows =
      gate.calibrateOn(examples, strata.cells(), labels.size(), strata.clusters());
  gate.nameGroups(labels, pickRows(strata.cells(), firstRows));
  return gate;
}

AnswerGate AnswerGate::calibrate(std::span<const GateExample> examples, const GateRule& rule,
                                 const Conditions& conditions, GateNote note,
                                 double minLabelProbability) {
  requireRule(rule);
  return ofRows(GateColumns(examples, rule).rows(minLabelProbability), rule, conditions,
                std::move(note));
}

AnswerGate AnswerGate::calibrateGraded(std::span<const GradedExample> examples, ErrorRateRule rule,
                                       const Conditions& conditions, GateNote note,
                                       double minLabelProbability) {
  return ofRows(GateColumns(examples).rows(minLabelProbability), rule, conditions, std::move(note));
}

std::vector<std::int32_t> AnswerGate::calibrateOn(const GateRows& examples, Indices groups,
                                                  std::size_t groupCount, Indices clusters) {
  GateFit fit = fitGate(examples, rule_, groups, groupCount, clusters);
  adopt(fit);
  return std::move(fit.firstRows);
}

void AnswerGate::adopt(GateFit& fit) {
  labels_.reset();
  if (!fit.firstRows.empty()) labels_.emplace(fit.groups.size());
  signalNames_.reset();
  if (fit.signals) signalNames_.emplace(fit.signals->size());
  groups_ = std::move(fit.groups);
  curve_ = std::move(fit.curve);
  graded_ = fit.graded;
  picked_ = fit.picked;
  copies_ = fit.copies;
  signals_ = std::move(fit.signals);
}

void AnswerGate::nameGroups(const Labels& labels, Indices codes) {
  std::vector<Label> names;
  names.reserve(codes.size());
  for (const std::int32_t code : codes) names.push_back(labels[code]);
  if (labels_) labels_ = Labels::named(std::move(names));
}

double AnswerGate::combine(double confidence, Values signals) const {
  requireSameUse("signals", !signals.empty(), signals_.has_value());
  if (!signals_) return confidence;
  const double combined = signals_->combine(confidence, signals);
  return graded_ || confidence > 0 ? combined : 0;
}

GateDecision AnswerGate::decideGraded(double confidence, const GateQuery& query) const {
  // A gate without examples has no kind yet.
  if (!graded_ && summary().size > 0) {
    refuseAs("invalid-input", "confidence", "is for a gate from graded examples");
  }
  if (!std::isfinite(confidence)) refuse("confidence", "must be a finite number", confidence);
  const double judged = combine(confidence, query.signals);
  const GateReason reason = judge({judged}, groupCode(query.group));
  const bool answers = reason == GateReason::kConfident;
  return {answers, reason, {}, !answers, judged};
}

GateDecision AnswerGate::decide(Values probabilities, const GateQuery& query) const {
  if (graded_)
    refuseAs("invalid-input", "probabilities", "are not for a gate from graded examples");
  const std::size_t group = groupCode(query.group);
  const RankedCandidates ranked(probabilities);
  GateStanding standing = ranked.standing(rule_, query.samples);
  standing.confidence = combine(standing.confidence, query.signals);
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
  return scoreRows(GateColumns(examples, {}).rows());
}

std::vector<double> AnswerGate::scoreGraded(std::span<const GradedExample> examples) {
  return scoreRows(GateColumns(examples).rows());
}

std::vector<double> AnswerGate::scoreRows(const GateRows& examples) {
  requireQuestions(examples, {}, 0, {});
  std::vector<std::int32_t> rows(examples.confidences.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (const Values chances = examples.labelChances; !chances.empty()) {
    Random random(hashValues(examples.confidences));
    rows = fairSample(chances, 1, rows, random);
    // Such a batch may be one of only deferred questions, which cannot show the audit's chance.
    if (std::ranges::min(chances) == std::ranges::max(chances)) {
      refuseAs("invalid-input", "labelProbability",
               "is the same in all of these examples. Leave it out, and if other examples have "
               "another, pass it to the drift alarm");
    }
  }
  std::vector<double> scores(rows.size());
  const bool labelled = !examples.wrong.empty();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::int32_t row = rows[i];
    const double confidence = examples.confidences[row];
    if (examples.graded) {
      scores[i] = labelled && examples.wrong[row] != 0 ? kInfinity : -confidence;
    } else {
      scores[i] = 1 - (labelled ? std::max(examples.truthProbabilities[row], 0.0) : confidence);
    }
  }
  return scores;
}

const ErrorRateRule& AnswerGate::errorRule() const {
  const auto* rule = std::get_if<ErrorRateRule>(&rule_);
  if (rule == nullptr) refuseAs("invalid-option", "alpha", "cannot be used here. Use maxError");
  return *rule;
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
  double traffic = 0;
  for (const GateGroup& group : groups_) traffic += group.traffic;
  return {point[0], point[1] / traffic, point[2] / point[1]};
}

bool AnswerGate::hasConstantConfidence() const {
  return !picked_ && curveSize() == 1 && curve_[1] > 1 && curve_[2] > 0;
}

void AnswerGate::state(Archive& archive) {
  ruleState(archive, rule_);
  archive.field("model", note_.model);
  archive.field("promptHash", note_.promptHash);
  archive.field("groups", labels_);
  archive.optional("graded", graded_, false);
  archive.optional("picked", picked_, false);
  if (archive.has("copies", copies_ > 0)) archive.count("copies", copies_, INT32_MAX);
  archive.field("signals", signals_);
  archive.field("signalNames", signalNames_);
  archive.require((signals_ ? signals_->size() : 0) == (signalNames_ ? signalNames_->size() : 0) &&
                      signals_.has_value() == signalNames_.has_value(),
                  "signalNames");
  groupsState(archive);
  archive.field("curve", curve_);
  archive.require(curve_.size() % kCurveColumns == 0, "curve");
  for (std::size_t at = 0; at < curve_.size(); ++at) {
    archive.require(curve_[at] >= (graded_ && at % kCurveColumns == 0 ? -kInfinity : 0), "curve");
  }
}

void AnswerGate::groupsState(Archive& archive) {
  // The traffic is saved only where it is not the size. Format 1 also lacks the number of samples.
  const auto columns = std::span(kGroupColumns.data(), kGroupColumns.size())
                           .first(kGroupColumns.size() - (archive.version() == 1 ? 2
                                                          : picked_              ? 0
                                                                                 : 1));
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
    const std::size_t column = at % columns.size();
    archive.require(table[at] >= (graded_ && column == 0 ? -kInfinity : 0), "cells");
    GateGroup& group = groups_[at / columns.size()];
    group.*columns[column] = table[at];
    if (!picked_) group.traffic = group.size;
  }
}

}  // namespace coverset
