// Decides whether a model's answer is given or the question is handed over, under the promise of
// one of the rules in gate_rule.h. A question is the probabilities of its candidate answers, in any
// order, and a candidate is its place among them. After a refusal or a blank reply there are none.
//
//   std::vector<GateExample> examples{{.probabilities = {0.9, 0.1}, .truth = 0}, ...};
//   auto gate = AnswerGate::calibrate(examples, ErrorRateRule{.maxError = 0.1});
//   GateDecision decision = gate.decide({0.05, 0.95});
//   if (decision.answers) reply(decision.set[0]);
//
// The error rule answers at or above the least confidence that risk/error_rate.h certifies. With
// its defaults, 29 right answers certify the least of their confidences, and 28 certify nothing.
// Examples may instead be graded answers, and may have signals or unequal chances of being
// labelled: see gate_examples.h. gate_labeller.h chooses which questions to label.
#pragma once

#include <optional>
#include <string>

#include "coverset/llm/gate_examples.h"
#include "coverset/llm/prompt_hash.h"

namespace coverset {

// What a gate was calibrated for. Its promise holds for no other model or prompt.
struct GateNote {
  std::optional<std::string> model = {};
  // From hashPrompt.
  std::optional<std::uint32_t> promptHash = {};
};

struct GateQuery {
  // Needed if the examples had groups.
  std::optional<Label> group = {};
  // As in GateExample.
  std::size_t samples = 0;
  std::vector<double> signals = {};
};

struct GateDecision {
  // If so, the answer is set[0].
  bool answers = false;
  GateReason reason = GateReason::kNoAnswer;
  // The most likely first. Under the error rule, an answer given is its own set.
  std::vector<std::int32_t> set;
  // The truth may be something that is not among the candidates.
  bool unbounded = true;
  // What the threshold is compared with. With signals, the estimated chance of being right.
  double confidence = 0;
};

// How a gate does on its calibration examples: an estimate, and no part of the promise.
struct GateSummary {
  double size = 0;
  double answerRate = 0;
  // Among those answers, or 0 without any.
  double errorRate = 0;
  // If it never answers: about how many examples would change that, possibly infinite. Else 0.
  double examplesNeeded = 0;
};

// Answering at this confidence or above answers this share of the examples, with this error.
struct GateCurvePoint {
  double confidence = 0;
  double answerRate = 0;
  double errorRate = 0;
};

class AnswerGate : public Saveable {
 public:
  static constexpr const char* kKind = "AnswerGate";

  // Has no examples, and so never answers.
  explicit AnswerGate(GateRule rule = {}, GateNote note = {});

  // With groups the promise holds in each. With clusters, one example is drawn from each, and the
  // promise is for new ones. A gate takes no weights. `minLabelProbability` is for a chance of
  // being labelled that some questions had, but that no example may show.
  static AnswerGate calibrate(std::span<const GateExample> examples, const GateRule& rule = {},
                              const Conditions& conditions = {}, GateNote note = {},
                              double minLabelProbability = 1);
  static AnswerGate calibrateGraded(std::span<const GradedExample> examples,
                                    ErrorRateRule rule = {}, const Conditions& conditions = {},
                                    GateNote note = {}, double minLabelProbability = 1);

  // For a gate from graded examples. The decision has no set.
  [[nodiscard]] GateDecision decideGraded(double confidence, const GateQuery& query = {}) const;
  // The probabilities must be made as the examples' were.
  [[nodiscard]] GateDecision decide(Values probabilities, const GateQuery& query = {}) const;
  [[nodiscard]] GateDecision decide(std::initializer_list<double> probabilities,
                                    const GateQuery& query = {}) const {
    return decide(Values(probabilities), query);
  }

  // For a drift alarm: 1 - the probability of each example's truth. Examples that have a
  // labelProbability are thinned to a random sample, and must include two different chances.
  static std::vector<double> score(std::span<const GateExample> examples);
  // Minus the confidence of a right answer, and infinity for a wrong one.
  static std::vector<double> scoreGraded(std::span<const GradedExample> examples);
  // The same from columns. Rows without `wrong` are scored by their confidence.
  static std::vector<double> scoreRows(const GateRows& examples);

  // Refuses a gate that has the set rule.
  [[nodiscard]] const ErrorRateRule& errorRule() const;
  [[nodiscard]] bool graded() const { return graded_; }
  // What combines the signals, if the examples had any.
  [[nodiscard]] const std::optional<SignalScore>& signals() const { return signals_; }
  // How often each example was given, if it counted them once. 1 if copies are only suspected.
  [[nodiscard]] std::size_t copies() const { return copies_; }

  [[nodiscard]] const GateRule& rule() const { return rule_; }
  [[nodiscard]] const GateNote& note() const { return note_; }
  // Throws, with the code "gate-mismatch", unless each part that is given is the gate's own.
  void requireNote(const GateNote& expected) const;

  // The groups that calibration saw, if it had groups.
  [[nodiscard]] const std::optional<Labels>& groupLabels() const { return labels_; }
  // In the same order. Without groups there is one.
  [[nodiscard]] std::span<const GateGroup> groups() const { return groups_; }
  // The functions below take a group by its place in those. An unseen one is past the end.
  [[nodiscard]] std::size_t groupCode(const std::optional<Label>& label) const;

  // The least confidence that the error rule answers, possibly infinite, or the least probability
  // in the set rule's sets.
  [[nodiscard]] double threshold(std::size_t group = 0) const;
  [[nodiscard]] GateSummary summary() const;
  [[nodiscard]] GateSummary summaryOf(std::size_t group) const;

  // The share answered against the error, on the examples of all groups together.
  [[nodiscard]] std::size_t curveSize() const;
  [[nodiscard]] GateCurvePoint curvePoint(std::size_t index) const;
  // Whether wrong answers share the one confidence that there is, so that it is all or nothing.
  [[nodiscard]] bool hasConstantConfidence() const;

  // The steps of `calibrate` and `decide`, for a caller who ranks the candidates. The first takes
  // what fitGate does, labels the groups with numbers, and returns GateFit::firstRows.
  std::vector<std::int32_t> calibrateOn(const GateRows& examples, Indices groups,
                                        std::size_t groupCount, Indices clusters);
  // The confidence that is judged: the one given, or its combination with the signals.
  [[nodiscard]] double combine(double confidence, Values signals) const;
  [[nodiscard]] GateReason judge(GateStanding standing, std::size_t group) const {
    standing.graded = graded_;
    return judgeStanding(rule_, find(group), standing);
  }
  [[nodiscard]] GateOutcome outcome(GateReason reason, std::size_t group) const {
    return outcomeOf(reason, find(group));
  }

  // For a caller who has made the fit. Its groups are labelled with numbers until they are named
  // with these codes of the labels.
  void adopt(GateFit& fit);
  void nameGroups(const Labels& labels, Indices codes);

  void state(Archive& archive) override;

 private:
  static AnswerGate ofRows(const GateRows& examples, const GateRule& rule,
                           const Conditions& conditions, GateNote note);
  [[nodiscard]] const GateGroup* find(std::size_t group) const {
    return group < groups_.size() ? &groups_[group] : nullptr;
  }
  void groupsState(Archive& archive);

  GateRule rule_;
  GateNote note_;
  std::optional<Labels> labels_;
  std::vector<GateGroup> groups_;
  // As in GateFit.
  std::vector<double> curve_;
  bool graded_ = false;
  bool picked_ = false;
  std::size_t copies_ = 0;
  std::optional<SignalScore> signals_;
  // JavaScript names the signals. Here they are numbered.
  std::optional<Labels> signalNames_;
};

}  // namespace coverset
