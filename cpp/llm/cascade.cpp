#include "coverset/llm/cascade.h"

#include <algorithm>

#include "coverset/base/binomial.h"
#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/pick.h"
#include "coverset/base/random.h"
#include "coverset/calibration/clusters.h"
#include "coverset/llm/cascade_plan.h"
#include "coverset/llm/gate_copies.h"

namespace coverset {
namespace {

// A plan has a few numbers a stage, so more examples than this would add only time.
constexpr std::size_t kMostPlanning = 2000;
constexpr std::size_t kPlanningPart = 4;

void requireReplies(std::span<const StageReply> replies, std::ptrdiff_t row) {
  for (std::size_t stage = 0; stage < replies.size(); ++stage) {
    const StageReply& reply = replies[stage];
    if (reply.confidence == kInfinity || (row != kNowhere && std::isnan(reply.confidence))) {
      refuse("confidence", "must be a finite number", reply.confidence, row, stage);
    }
    if (!(reply.samples >= 0)) refuse("samples", "must be 0 or more", reply.samples, row, stage);
  }
}

// The rows that are independent evidence, in random order. Copies would certify what they had
// planned.
GateCopies drawRows(StageReplies examples, Indices clusters, std::uint64_t seed) {
  Array<double> keys(examples.rows);
  Array<double> grades(examples.rows);
  Array<std::uint8_t> wrong(examples.rows);
  for (std::size_t row = 0; row < examples.rows; ++row) {
    std::uint64_t hash = 1;
    grades[row] = 0;
    for (const StageReply& reply : examples.row(row)) {
      hash = hashValues({&reply.confidence, 1}, hash + reply.answer);
      wrong[row] = reply.correct ? 0 : 1;
      grades[row] = 2 * grades[row] + wrong[row];
    }
    keys[row] = uniformFromBits(hash);
  }
  GateCopies copies;
  if (clusters.empty()) {
    // In this order, thinning equal replies keeps the share that is wrong at every stage.
    copies = findCopies({.confidences = keys, .wrong = wrong}, {}, ascendingOrder(grades));
  } else {
    requireLength("clusters", clusters.size(), examples.rows);
    copies.kept = oneRowOfEach({}, clusters);
  }
  // With the examples in the seed, no order of them lines up with the draws.
  Random(hashValues(grades, hashValues(keys, seed))).shuffle(std::span(copies.kept));
  return copies;
}

}  // namespace

void Cascade::requireGoal() const {
  answersNeeded(limit_);
  if (stages_.empty() || stages_.size() > kMostStages) {
    refuseOption("costs", "must be for 1 to 10 stages", stages_.size());
  }
  for (const CascadeStage& stage : stages_) {
    if (!(stage.cost >= 0 && stage.cost < kInfinity)) {
      refuseOption("costs", "must be finite numbers, 0 or more", stage.cost);
    }
  }
  if (!(deferCost_ > 0 && deferCost_ < kInfinity)) {
    refuseOption("deferCost", "must be a finite number above 0", deferCost_);
  }
}

Cascade Cascade::calibrate(StageReplies examples, const CascadeOptions& options, Indices clusters,
                           GateNote note) {
  Cascade cascade;
  cascade.limit_ = options.limit;
  cascade.deferCost_ = options.deferCost;
  cascade.note_ = std::move(note);
  cascade.stages_ = std::vector<CascadeStage>(options.costs.size());
  for (std::size_t stage = 0; stage < options.costs.size(); ++stage) {
    cascade.stages_[stage].cost = options.costs[stage];
    cascade.stages_[stage].graded = stage < options.graded.size() && options.graded[stage] != 0;
  }
  cascade.requireGoal();
  requireLength("costs", options.costs.size(), examples.columns);
  for (std::size_t row = 0; row < examples.rows; ++row) requireReplies(examples.row(row), row);

  const GateCopies copies = drawRows(examples, clusters, options.seed);
  cascade.repeats_ = copies.factor > 1 || copies.suspected;
  const Indices rows = copies.kept;
  const Array<StageReply> shuffled = pickRows(examples.flat(), rows, examples.columns);
  const StageReplies all{shuffled.data(), rows.size(), examples.columns};
  const StageReplies planning{all.data, std::min(all.rows / kPlanningPart, kMostPlanning),
                              all.columns};
  const StageReplies certifying{all.row(planning.rows).data(), all.rows - planning.rows,
                                all.columns};
  const std::vector<StageRule> routings =
      planCascade(cascade.stages_, planning, {options.limit, options.deferCost, certifying.rows});
  const Array<double> risks = risksOf(cascade.stages_, all);
  cascade.certify(certifying, risks.data() + planning.flat().size(), routings);
  // One that is not certified asks nothing.
  const StageReplies asked{all.data, cascade.needed_ == 0 ? all.rows : 0, all.columns};
  cascade.record({cascade.stages_, asked, risks.data()}, all.rows);
  return cascade;
}

void Cascade::record(const CascadeTally& tally, std::size_t size) {
  tally.write();
  wrong_ = tally.wrong();
  size_ = size;
}

// A fixed sequence: the first bad routing passes with a chance of at most delta, and any later one
// needs it to. So all that pass are good together, and the cheapest may be picked by these
// examples.
void Cascade::certify(StageReplies examples, const double* risks,
                      std::span<const StageRule> routings) {
  CascadeTally tally(stages_, examples, risks);
  const StageRule* best = nullptr;
  double least = deferCost_;
  for (std::size_t first = 0; first < routings.size(); first += stages_.size()) {
    tally.adopt(&routings[first]);
    record(tally, examples.rows);
    if (binomialCdf(wrong_, tally.answers(), limit_.maxError) > limit_.delta) {
      if (first == 0) needed_ = likelyNeeded(tally.answers());
      break;
    }
    const double cost = summary().meanCost;
    if (cost >= least) continue;
    least = cost;
    best = &routings[first];
  }
  if (best == nullptr) return;
  needed_ = 0;
  for (CascadeStage& stage : stages_) stage.rule = *best++;
}

double Cascade::likelyNeeded(std::size_t answers) const {
  Array<std::uint8_t> wrong(answers);
  for (std::size_t i = 0; i < answers; ++i) wrong[i] = i < wrong_ ? 1 : 0;
  // With equal confidences, all of a routing's answers pass or none.
  const double needed = answersLikelyNeeded({std::vector<double>(answers), wrong}, limit_);
  const bool tooFew = size_ < answersNeeded(limit_) && wrong_ == 0;
  const double perAnswer = tooFew ? 1 : size_ / answers;
  return std::ceil(needed * perAnswer * kPlanningPart / (kPlanningPart - 1));
}

CascadeStep Cascade::decide(std::span<const StageReply> replies) const {
  if (replies.size() > stages_.size()) requireLength("stages", replies.size(), stages_.size());
  requireReplies(replies, kNowhere);
  if (needed_ > 0) return {};
  return follow(stages_, replies, risksOf(stages_, {replies.data(), 1, replies.size()}).data());
}

CascadeSummary Cascade::summary() const {
  const double size = std::max(size_, 1.0);
  double answered = 0;
  double spent = 0;
  for (const CascadeStage& stage : stages_) {
    answered += stage.answered;
    spent += stage.cost * (stage.asked / size);
  }
  return {size_, answered / size, wrong_ / std::max(answered, 1.0),
          spent + deferCost_ * (1 - answered / size), needed_};
}

void Cascade::state(Archive& archive) {
  archive.field("maxError", limit_.maxError);
  archive.field("delta", limit_.delta);
  archive.field("deferCost", deferCost_);
  archive.field("model", note_.model);
  archive.field("promptHash", note_.promptHash);
  archive.field("stages", stages_);
  archive.within("size", size_, 0);
  archive.within("wrong", wrong_, 0, size_);
  archive.within("needed", needed_, 0);
  archive.field("repeats", repeats_);
  requireGoal();
}

}  // namespace coverset
