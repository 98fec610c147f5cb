// Asks a cheap model first, then dearer ones, then a person, under one promise: with probability
// 1 - delta, at most maxError of all the answers given are wrong.
//
// A gate for each model would not keep it, because a later model sees only the hard questions. So a
// quarter of the examples list whole routings, from the safest to the cheapest, and the others put
// them to the exact binomial test in that order until one fails. docs/cascades.md has more.
//
//   const auto cascade = Cascade::calibrate({replies.data(), questions, 2},
//                                           {.costs = {1, 10}, .deferCost = 50});
//   std::vector<StageReply> heard(2);
//   CascadeStep step;
//   while ((step = cascade.decide(heard)).reason == CascadeReason::kNeedsStage) {
//     heard[step.stage] = ask(step.stage);
//   }
#pragma once

#include "coverset/llm/answer_gate.h"
#include "coverset/llm/cascade_tally.h"
#include "coverset/risk/error_rate.h"

namespace coverset {

inline constexpr std::size_t kMostStages = 10;

struct CascadeOptions {
  // Of one call to each stage, and of handing a question to a person, in any one unit.
  std::vector<double> costs;
  double deferCost = 0;
  ErrorLimit limit = {};
  // Divides the examples. Choose it before you see a result.
  std::uint64_t seed = 0;
  // See CascadeStage::graded. Empty if no stage is.
  ConstFlags graded = {};
};

// How it does on its examples: an estimate, and no part of the promise.
struct CascadeSummary {
  double size = 0;
  double answerRate = 0;
  double errorRate = 0;
  // Of a question, deferrals included.
  double meanCost = 0;
  // If it never answers: about how many examples would change that, or infinity. Otherwise 0.
  double examplesNeeded = 0;
};

class Cascade : public Saveable {
 public:
  static constexpr const char* kKind = "Cascade";

  Cascade() = default;

  // Every example needs a reply of every stage. With `clusters`, one example is drawn from each.
  static Cascade calibrate(StageReplies examples, const CascadeOptions& options,
                           Indices clusters = {}, GateNote note = {});

  // What to do, given the replies so far. It reads only those that the routing would have asked.
  [[nodiscard]] CascadeStep decide(std::span<const StageReply> replies) const;

  [[nodiscard]] Stages stages() const { return stages_; }
  [[nodiscard]] const GateNote& note() const { return note_; }
  [[nodiscard]] CascadeSummary summary() const;
  // Whether many examples were equal. If all were copied equally often, each has counted once.
  [[nodiscard]] bool hadRepeats() const { return repeats_; }

  void state(Archive& archive) override;

 private:
  void certify(StageReplies examples, const double* risks, std::span<const StageRule> routings);
  void record(const CascadeTally& tally, std::size_t size);
  // How many examples might certify the routing last recorded, which gave this many answers.
  [[nodiscard]] double likelyNeeded(std::size_t answers) const;
  void requireGoal() const;

  std::vector<CascadeStage> stages_;
  ErrorLimit limit_;
  double deferCost_ = 0;
  GateNote note_;
  double size_ = 0;
  double wrong_ = 0;
  // 0 once a routing is certified.
  double needed_ = kInfinity;
  bool repeats_ = false;
};

}  // namespace coverset
