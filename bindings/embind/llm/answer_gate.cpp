#include "coverset/llm/answer_gate.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

// The model's name stays with JavaScript.
template <class Rule>
AnswerGate create(Rule rule, bool hasModel, bool hasPrompt, std::uint32_t promptHash) {
  GateNote note;
  if (hasModel) note.model.emplace();
  if (hasPrompt) note.promptHash = promptHash;
  return AnswerGate(rule, std::move(note));
}

std::vector<std::int32_t> calibrateOn(AnswerGate& gate, Values confidences, Values rivals,
                                      Values samples, Values truthProbabilities, ConstFlags wrong,
                                      bool graded, Matrix<const double> signals, Values chances,
                                      double leastChance, Indices groups, std::size_t groupCount,
                                      Indices clusters) {
  return gate.calibrateOn({confidences, rivals, samples, truthProbabilities, wrong, graded, signals,
                           chances, leastChance},
                          groups, groupCount, clusters);
}

std::vector<double> score(Values confidences, Values truthProbabilities, ConstFlags wrong,
                          bool graded, Values chances) {
  return AnswerGate::scoreRows(
      {confidences, {}, {}, truthProbabilities, wrong, graded, {}, chances});
}

std::vector<double> signalWeights(const AnswerGate& gate) {
  return gate.signals() ? gate.signals()->weights() : std::vector<double>();
}

GateReason judge(const AnswerGate& gate, double confidence, double rival, double samples,
                 std::size_t group) {
  return gate.judge({confidence, rival, samples}, group);
}

GateGroup group(const AnswerGate& gate, std::size_t code) {
  return code < gate.groups().size() ? gate.groups()[code] : GateGroup();
}

}  // namespace

COVERSET_UNIT(llm_answer_gate) {
  exposeEnum<GateReason>("GateReason");
  value_object<ErrorRateRule>("ErrorRateRule")
      .field("maxError", &ErrorRateRule::maxError)
      .field("delta", &ErrorRateRule::delta)
      .field("seed", &ErrorRateRule::seed);
  value_object<SetSizeRule>("SetSizeRule")
      .field("alpha", &SetSizeRule::alpha)
      .field("delta", &SetSizeRule::delta)
      .field("maxSetSize", &SetSizeRule::maxSetSize);
  value_object<GateGroup>("GateGroup")
      .field("size", &GateGroup::size)
      .field("missed", &GateGroup::missed)
      .field("needed", &GateGroup::needed)
      .field("minSamples", &GateGroup::minSamples);
  value_object<GateOutcome>("GateOutcome")
      .field("answers", &GateOutcome::answers)
      .field("unbounded", &GateOutcome::unbounded)
      .field("minProbability", &GateOutcome::minProbability)
      .field("fewest", &GateOutcome::fewest)
      .field("most", &GateOutcome::most);
  value_object<GateSummary>("GateSummary")
      .field("size", &GateSummary::size)
      .field("answerRate", &GateSummary::answerRate)
      .field("errorRate", &GateSummary::errorRate)
      .field("examplesNeeded", &GateSummary::examplesNeeded);
  value_object<GateCurvePoint>("GateCurvePoint")
      .field("confidence", &GateCurvePoint::confidence)
      .field("answerRate", &GateCurvePoint::answerRate)
      .field("errorRate", &GateCurvePoint::errorRate);
  Class<AnswerGate, Saveable>("AnswerGate")
      .restorable()
      .factory<&create<ErrorRateRule>>("ofErrorRule(rule, hasModel, hasPrompt, promptHash)")
      .factory<&create<SetSizeRule>>("ofSetRule(rule, hasModel, hasPrompt, promptHash)")
      .factory<&score>("score(confidences, truthProbabilities, wrong, graded, chances)")
      .method<&calibrateOn>(
          "calibrateOn(confidences, rivals, samples, truthProbabilities, wrong, graded, signals, "
          "chances, leastChance, groups, groupCount, clusters)")
      .method<&AnswerGate::combine>("combine(confidence, signals)")
      .method<&signalWeights>("signalWeights")
      .method<&judge>("judge(confidence, rival, samples, group)")
      .method<&AnswerGate::outcome>("outcome(reason, group)")
      .method<&group>("group(code)")
      .method<&AnswerGate::threshold>("threshold(group)")
      .method<&AnswerGate::summary>("summary")
      .method<&AnswerGate::summaryOf>("summaryOf(group)")
      .method<&AnswerGate::curveSize>("curveSize")
      .method<&AnswerGate::curvePoint>("curvePoint(index)")
      .method<&AnswerGate::hasConstantConfidence>("hasConstantConfidence");
}

}  // namespace coverset::embind
