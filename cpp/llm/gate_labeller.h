// Says which questions of an unlabelled pool to label, so that a small budget certifies a gate.
//
//   auto labeller = GateLabeller::ofCandidates(pool, 200);
//   while (auto index = labeller.next()) labeller.add(*index, topAnswerIsRight(*index));
//   AnswerGate gate = labeller.finish();
//
// A pilot on a separate part of the pool picks a confidence below which labels would be wasted. The
// rest of the budget labels a random sample of the other questions above it, and only those labels
// certify. docs/answer-gate-test.md has the argument.
#pragma once

#include "coverset/llm/answer_gate.h"
#include "coverset/llm/label_pilot.h"

namespace coverset {

class GateLabeller : public Saveable {
 public:
  static constexpr const char* kKind = "GateLabeller";

  GateLabeller() = default;
  // For a caller who ranks the candidates. It reads the pool's confidences, rivals, samples and
  // `graded`, takes the rule and note of `gate`, and the rest as fitGate does.
  GateLabeller(const AnswerGate& gate, std::size_t budget, const GateRows& pool, Indices groups,
               std::size_t groupCount, Indices clusters);

  // The pool must be drawn at random from the traffic. Its truths are not read. With clusters, one
  // question is drawn from each.
  static GateLabeller ofCandidates(std::span<const GateExample> pool, std::size_t budget,
                                   ErrorRateRule rule = {}, const Conditions& conditions = {},
                                   GateNote note = {});
  static GateLabeller ofConfidences(Values pool, std::size_t budget, ErrorRateRule rule = {},
                                    const Conditions& conditions = {}, GateNote note = {});

  // The question to label now, or nothing when done.
  [[nodiscard]] std::optional<std::size_t> next() const;
  // All that may be labelled now, in any order: one during the pilot, and then all the rest.
  [[nodiscard]] std::vector<std::int32_t> pending() const;
  // Whether the top answer of a pending question is right.
  void add(std::size_t index, bool correct);
  [[nodiscard]] std::size_t labelled() const { return labelled_; }

  // May be called at any time, and as often as one likes. Pending questions count as wrong.
  [[nodiscard]] AnswerGate finish() const;
  // The same with numbers for its groups, and their codes among the pool's.
  [[nodiscard]] AnswerGate finishUnnamed() const;
  [[nodiscard]] std::vector<std::int32_t> gateGroups() const;

  void state(Archive& archive) override;

 private:
  enum Mark : std::uint8_t { kUnasked, kRight, kWrong, kPending };

  static GateLabeller ofRows(const GateRows& pool, std::size_t budget, const AnswerGate& gate,
                             const Conditions& conditions);
  // Replays the pilot from the marks, and lists what to ask.
  void plan();
  void planSample(double leastConfidence);
  // The fit took the sample for one of the whole pool, and pending questions for wrong ones. This
  // corrects its estimates, and leaves its thresholds alone.
  void restateForPool(const GateRows& pool, GateFit& fit) const;

  // Has the rule, the note and no examples.
  AnswerGate gate_;
  std::size_t budget_ = 0;
  bool graded_ = false;
  // The whole pool looks copied.
  bool repeats_ = false;
  std::optional<Labels> labels_;
  // For each question of the pool. `samples_` and `groups_` may be empty.
  std::vector<double> confidences_;
  std::vector<double> samples_;
  std::vector<std::int32_t> groups_;
  std::vector<std::uint8_t> marks_;
  // The questions in use, in random order. The pilot has the first that are answerable.
  std::vector<std::int32_t> rows_;

  // The rest follows from those.
  std::vector<std::int32_t> answerable_;
  LabelPilot prior_;
  std::size_t pilotLabels_ = 0;
  std::size_t pilotRows_ = 0;
  bool sampling_ = false;
  // The pilot's one question, or the sample from the most confident down.
  std::vector<std::int32_t> asked_;
  std::size_t firstPending_ = 0;
  std::size_t labelled_ = 0;
  // Of the pool, at the confidences that the sample is drawn from.
  double sampledShare_ = 0;
};

}  // namespace coverset
