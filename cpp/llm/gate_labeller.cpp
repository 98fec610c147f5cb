#include "coverset/llm/gate_labeller.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/pick.h"
#include "coverset/base/random.h"
#include "coverset/calibration/clusters.h"
#include "coverset/llm/gate_copies.h"

namespace coverset {
namespace {

using Rows = std::vector<std::int32_t>;

constexpr std::size_t kLargestBudget = 50'000'000;
// These were chosen on simulated models. A pilot has a tenth of the budget, within these sizes.
constexpr std::size_t kSmallestPilot = 5;
constexpr std::size_t kLargestPilot = 50;
constexpr std::size_t kRowsPerProbe = 10;
// The sample is known to lie near the threshold, so its test can start later than usual.
constexpr double kLaterStart = 1.25;
// The sample reaches past the pilot's estimate if the budget is over this many times the fewest
// answers that certify, which can afford it, or if the pilot is too short to be trusted.
constexpr double kTightBudget = 7;
constexpr double kTrustedPilot = 20;
// Leaving out less than a tenth saves too few labels to be worth it.
constexpr double kNearlyAll = 0.9;
// Without labels, a larger factor more likely means rounded confidences than copies.
constexpr std::size_t kMostCopies = 10;

Rows mostConfidentFirst(Values confidences, Indices rows) {
  Rows sorted = ascendingOrder(pickRows(confidences, rows));
  for (std::int32_t& place : sorted) place = rows[place];
  std::ranges::reverse(sorted);
  return sorted;
}

}  // namespace

GateLabeller::GateLabeller(const AnswerGate& gate, std::size_t budget, const GateRows& pool,
                           Indices groups, std::size_t groupCount, Indices clusters)
    : gate_(gate.rule(), gate.note()),
      budget_(budget),
      graded_(pool.graded),
      confidences_(pool.confidences.begin(), pool.confidences.end()),
      samples_(pool.samples.begin(), pool.samples.end()),
      groups_(groups.begin(), groups.end()),
      marks_(confidences_.size()) {
  if (budget < 1 || budget > kLargestBudget) {
    refuseOption("budget", "must be a whole number from 1 to 50000000", budget);
  }
  requireQuestions(pool, groups, groupCount, clusters);
  if (!groups.empty()) labels_.emplace(groupCount);
  Random random(hashValues(confidences_, gate_.errorRule().seed));
  rows_ =
      clusters.empty() ? shuffledRows(marks_.size(), random.bits()) : oneRowOfEach({}, clusters);
  if (clusters.empty()) {
    GateCopies copies = findCopies(pool, groups, rows_);
    // Among equal confidences, nothing shows which questions are copies, so some may stay.
    repeats_ = copies.factor > 1;
    if (copies.factor <= kMostCopies) rows_ = std::move(copies.kept);
  }
  random.shuffle(std::span(rows_));
  plan();
}

GateLabeller GateLabeller::ofRows(const GateRows& pool, std::size_t budget, const AnswerGate& gate,
                                  const Conditions& conditions) {
  const Strata strata = gateStrata(pool.confidences.size(), conditions);
  GateLabeller labeller(gate, budget, pool, strata.cells(), conditions.groups.labels.size(),
                        strata.clusters());
  if (labeller.labels_) labeller.labels_ = conditions.groups.labels;
  return labeller;
}

GateLabeller GateLabeller::ofCandidates(std::span<const GateExample> pool, std::size_t budget,
                                        ErrorRateRule rule, const Conditions& conditions,
                                        GateNote note) {
  const GateColumns columns(pool, rule);
  GateRows rows = columns.rows();
  if (rows.signals.columns > 0 || !rows.labelChances.empty()) {
    refuseAs("invalid-input", "pool", "must have no signals and no labelProbability");
  }
  rows.wrong = {};
  return ofRows(rows, budget, AnswerGate(rule, std::move(note)), conditions);
}

GateLabeller GateLabeller::ofConfidences(Values pool, std::size_t budget, ErrorRateRule rule,
                                         const Conditions& conditions, GateNote note) {
  return ofRows({.confidences = pool, .graded = true}, budget, AnswerGate(rule, std::move(note)),
                conditions);
}

void GateLabeller::plan() {
  const ErrorRateRule& rule = gate_.errorRule();
  if (answerable_.empty()) {
    for (const std::int32_t row : rows_) {
      if (graded_ || confidences_[row] > 0) answerable_.push_back(row);
    }
    prior_ = LabelPilot(rule.maxError);
    // The pilot takes only rows that the budget could not have reached.
    const std::size_t spare = answerable_.size() - std::min(budget_, answerable_.size());
    pilotLabels_ = std::min({budget_ / 10, kLargestPilot, spare / 4});
    if (pilotLabels_ < kSmallestPilot) pilotLabels_ = 0;
    pilotRows_ = std::min(kRowsPerProbe * pilotLabels_, spare);
  }
  Rows ranked = mostConfidentFirst(confidences_, Indices(answerable_).first(pilotRows_));
  Rows probed(pilotRows_);
  LabelPilot pilot = prior_;
  firstPending_ = 0;
  sampling_ = false;
  for (std::size_t step = 0; step < pilotLabels_; ++step) {
    const double wanted = pilot.nextPosition() * pilotRows_;
    std::size_t nearest = 0;
    for (std::size_t at = 0; at < pilotRows_; ++at) {
      const bool nearer =
          probed[nearest] != 0 || std::abs(at - wanted) < std::abs(nearest - wanted);
      if (probed[at] == 0 && nearer) nearest = at;
    }
    probed[nearest] = 1;
    std::uint8_t& mark = marks_[ranked[nearest]];
    if (mark != kRight && mark != kWrong) {
      mark = kPending;
      asked_ = Rows(1, ranked[nearest]);
      return;
    }
    pilot.observe((nearest + 0.5) / pilotRows_, mark == kWrong);
  }
  const double ease =
      std::max({budget_ / (kTightBudget * answersNeeded({rule.maxError, rule.delta})),
                kTrustedPilot / std::max<double>(pilotLabels_, 1), 1.0});
  const double share = pilot.share() * std::sqrt(std::sqrt(ease));
  const auto cut = static_cast<std::size_t>((share < kNearlyAll ? share : 1) * pilotRows_);
  planSample(cut < pilotRows_ ? confidences_[ranked[cut]] : -kInfinity);
}

void GateLabeller::planSample(double leastConfidence) {
  const Indices others = Indices(answerable_).subspan(pilotRows_);
  const std::size_t wanted = budget_ - pilotLabels_;
  // Where the budget reaches further down than the pilot advises, it goes on. It stops short of a
  // tie that it cannot finish, which would leave that confidence too rare in the sample.
  const double unreached =
      wanted < others.size()
          ? kthSmallest(pickRows(Values(confidences_), others), others.size() - wanted)
          : -kInfinity;
  Rows sample;
  double eligible = 0;
  for (const std::int32_t row : others) {
    if (confidences_[row] < leastConfidence && confidences_[row] <= unreached) continue;
    if (eligible++ >= wanted) continue;
    sample.push_back(row);
    if (marks_[row] == kUnasked) marks_[row] = kPending;
  }
  sampledShare_ = eligible / others.size() * answerable_.size() / rows_.size();
  asked_ = mostConfidentFirst(confidences_, sample);
  sampling_ = true;
}

std::optional<std::size_t> GateLabeller::next() const {
  for (std::size_t at = firstPending_; at < asked_.size(); ++at) {
    if (marks_[asked_[at]] == kPending) return asked_[at];
  }
  return {};
}

Rows GateLabeller::pending() const {
  Rows rows;
  for (const std::int32_t row : asked_) {
    if (marks_[row] == kPending) rows.push_back(row);
  }
  return rows;
}

void GateLabeller::add(std::size_t index, bool correct) {
  if (index >= marks_.size() || marks_[index] != kPending) {
    refuse("index", "must be one that next or pending gave, and that has no label yet", index);
  }
  marks_[index] = correct ? kRight : kWrong;
  ++labelled_;
  if (!sampling_) plan();
  while (firstPending_ < asked_.size() && marks_[asked_[firstPending_]] != kPending)
    ++firstPending_;
}

Rows GateLabeller::gateGroups() const {
  Rows codes;
  Rows seen(labels_ ? labels_->size() : 0);
  for (const std::int32_t row : rows_) {
    if (labels_ && seen[groups_[row]]++ == 0) codes.push_back(groups_[row]);
  }
  return codes;
}

AnswerGate GateLabeller::finish() const {
  AnswerGate gate = finishUnnamed();
  if (labels_) gate.nameGroups(*labels_, gateGroups());
  return gate;
}

AnswerGate GateLabeller::finishUnnamed() const {
  const ErrorRateRule& rule = gate_.errorRule();
  std::vector<std::uint8_t> wrong(marks_.size());
  for (std::size_t row = 0; row < wrong.size(); ++row) wrong[row] = marks_[row] != kRight ? 1 : 0;
  // The sample leaves out low confidences, so it says nothing about sets.
  const GateRows pool{confidences_, {}, samples_, {}, wrong, graded_};
  const Indices sample = sampling_ ? Indices(asked_) : Indices();
  // A draw that ignores the labels, so that a further label can only certify more.
  const GateTest test{{pilotLabels_ > 0 ? kLaterStart : 1, true},
                      uniformFromBits(hashValues(confidences_, ~rule.seed))};
  GateFit fit =
      fitGroups(pool, rule, groups_, labels_ ? labels_->size() : 0, {rows_, sample, sample}, test);

  restateForPool(pool, fit);
  fit.picked = true;
  if (repeats_ || (!next() && findCopies(pool, groups_, sample).suspected)) fit.copies = 1;

  AnswerGate gate(gate_.rule(), gate_.note());
  gate.adopt(fit);
  return gate;
}

void GateLabeller::restateForPool(const GateRows& pool, GateFit& fit) const {
  const ErrorRateRule& rule = gate_.errorRule();
  const Rows codes = gateGroups();
  Rows places(labels_ ? labels_->size() : 0);
  for (std::size_t at = 0; at < codes.size(); ++at) places[codes[at]] = std::int32_t(at);
  for (GateGroup& group : fit.groups) {
    group.wrong /= group.answered > 0 ? group.answered : 1;
    group.size = group.answered = 0;
  }
  for (const std::int32_t row : rows_) {
    GateGroup& group = fit.groups[labels_ ? places[groups_[row]] : 0];
    group.size += marks_[row] == kRight || marks_[row] == kWrong ? 1 : 0;
    group.answered += judgeStanding(rule, &group, pool.standing(row)) == GateReason::kConfident;
  }
  const std::optional<std::size_t> waiting = next();
  const double fewest =
      answersNeeded(ErrorLimit{rule.maxError, rule.delta}.forOneOf(fit.groups.size()));
  for (GateGroup& group : fit.groups) {
    group.wrong *= group.answered;
    if (group.needed == 0) continue;
    const double labels =
        waiting ? double(budget_) / fit.groups.size() : group.needed * group.size / group.traffic;
    group.needed = labels > fewest ? std::ceil(labels) : fewest;
  }
  std::size_t end = 0;
  for (; end < fit.curve.size(); end += kCurveColumns) {
    if (waiting && fit.curve[end] <= confidences_[*waiting]) break;
    fit.curve[end + 1] *= sampledShare_;
    fit.curve[end + 2] *= sampledShare_;
  }
  fit.curve.erase(fit.curve.begin() + end, fit.curve.end());
}

void GateLabeller::state(Archive& archive) {
  archive.field("gate", gate_);
  archive.count("budget", budget_, kLargestBudget);
  archive.field("graded", graded_);
  archive.optional("repeats", repeats_, false);
  archive.field("poolGroups", labels_);
  archive.field("confidences", confidences_);
  archive.field("samples", samples_);
  archive.field("codes", groups_);
  archive.field("marks", marks_);
  archive.field("rows", rows_);
  if (!archive.reads()) return;
  const GateRows pool{.confidences = confidences_, .samples = samples_, .graded = graded_};
  requireQuestions(pool, groups_, labels_ ? labels_->size() : 0, {});
  archive.require(marks_.size() == confidences_.size() && budget_ > 0 &&
                  labels_.has_value() != groups_.empty() && !(labels_ && rows_.empty()));
  requireIndices("rows", rows_, marks_.size());
  Rows seen(marks_.size());
  for (const std::int32_t row : rows_) archive.require(seen[row]++ == 0, "rows");
  labelled_ = 0;
  for (std::uint8_t& mark : marks_) {
    if (mark != kRight && mark != kWrong) mark = kUnasked;
    labelled_ += mark != kUnasked ? 1 : 0;
  }
  answerable_.clear();
  plan();
}

}  // namespace coverset
