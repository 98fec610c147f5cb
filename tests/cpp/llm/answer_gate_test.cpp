#include "coverset/llm/answer_gate.h"

#include "support.h"

namespace coverset {
namespace {

using namespace testing;
using Examples = std::vector<GateExample>;

// Right answers with confidences 0.99, 0.98 and so on.
Examples rightAnswers(std::size_t count, std::size_t samples = 0) {
  Examples examples;
  for (std::size_t i = 1; i <= count; ++i) {
    examples.push_back({{i / 100.0, (100 - i) / 100.0}, 1, samples});
  }
  return examples;
}

TEST(AnswerGate, CertifiesTwentyNineRightAnswersAndNoFewer) {
  const auto gate = AnswerGate::calibrate(rightAnswers(29));
  EXPECT_EQ(gate.threshold(), 0.71);
  EXPECT_EQ(gate.summary().answerRate, 1);
  EXPECT_EQ(gate.summary().examplesNeeded, 0);

  const GateDecision sure = gate.decide({0.2, 0.09, 0.71});
  EXPECT_TRUE(sure.answers);
  EXPECT_EQ(sure.reason, GateReason::kConfident);
  EXPECT_EQ(sure.set, Ints{2});
  EXPECT_EQ(sure.confidence, 0.71);
  EXPECT_FALSE(sure.unbounded);

  const GateDecision unsure = gate.decide({0.3, 0.7});
  EXPECT_FALSE(unsure.answers);
  EXPECT_EQ(unsure.reason, GateReason::kLowConfidence);
  EXPECT_EQ(unsure.set, Ints{1});
  EXPECT_EQ(gate.decide({}).reason, GateReason::kNoAnswer);

  const auto few = AnswerGate::calibrate(rightAnswers(28));
  EXPECT_EQ(few.decide({1.0}).reason, GateReason::kNotCertified);
  EXPECT_GE(few.summary().examplesNeeded, 29);
  EXPECT_FALSE(AnswerGate().decide({1.0}).answers);
}

TEST(AnswerGate, AnswersSmallSetsUnderTheSetRule) {
  // The least probability of a truth is 0.3, and of 9 examples it is the threshold.
  Examples examples = rightAnswers(8);
  examples.push_back({{0.3, 0.7}, 0});
  const auto gate = AnswerGate::calibrate(examples, SetSizeRule{.maxSetSize = 2});
  EXPECT_EQ(gate.threshold(), 0.3);
  EXPECT_DOUBLE_EQ(gate.summary().errorRate, 1.0 / 9);
  EXPECT_EQ(gate.decide({0.3, 0.5, 0.2}).set, (Ints{1, 0}));
  EXPECT_EQ(gate.decide({0.3, 0.5, 0.2}).reason, GateReason::kSmallSet);
  EXPECT_EQ(gate.decide({0.3, 0.3, 0.4}).set, (Ints{2, 0, 1}));
  EXPECT_EQ(gate.decide({0.3, 0.3, 0.4}).reason, GateReason::kLargeSet);
  EXPECT_EQ(gate.decide({0.2, 0.2}).reason, GateReason::kEmptySet);

  const auto strict = AnswerGate::calibrate(examples, SetSizeRule{.delta = 0.05});
  EXPECT_EQ(strict.decide({1.0}).reason, GateReason::kUnboundedSet);
  EXPECT_TRUE(strict.decide({1.0}).unbounded);
  EXPECT_EQ(strict.summary().examplesNeeded, 29);
}

TEST(AnswerGate, DividesDeltaAmongGroups) {
  // 0.9^36 < 0.05 / 2 < 0.9^35.
  Examples examples = rightAnswers(36);
  std::vector<Label> groups(36, "maths");
  for (const GateExample& example : rightAnswers(35)) examples.push_back(example);
  groups.resize(examples.size(), 7);
  const auto gate = AnswerGate::calibrate(examples, {}, {.groups = Groups::of(groups)});
  EXPECT_TRUE(gate.decide({0.9}, {.group = "maths"}).answers);
  EXPECT_EQ(gate.decide({0.9}, {.group = "7"}).reason, GateReason::kNotCertified);
  EXPECT_EQ(gate.decide({0.9}, {.group = "law"}).reason, GateReason::kUnseenGroup);
  EXPECT_EQ(gate.summaryOf(gate.groupCode(7)).size, 35);
  EXPECT_EQ(gate.threshold(gate.groupCode("law")), kInfinity);
  EXPECT_NE(refusal([&] { return gate.decide({0.9}); }), "");
  EXPECT_NE(refusal([&] { return gate.summaryOf(2); }), "");
}

TEST(AnswerGate, DrawsOneExampleOfEachClusterInEachGroup) {
  const Ints clusters{1, 1, 0, 0, 2};
  const std::vector<Label> groups{"a", "a", "b", "b", "a"};
  const auto gate = AnswerGate::calibrate(rightAnswers(5), {},
                                          {.groups = Groups::of(groups), .clusters = clusters});
  EXPECT_EQ(gate.summaryOf(gate.groupCode("a")).size, 2);
  EXPECT_EQ(gate.summaryOf(gate.groupCode("b")).size, 1);
}

TEST(AnswerGate, DefersSharesOfFewerSamples) {
  const auto gate = AnswerGate::calibrate(rightAnswers(29, 10));
  EXPECT_TRUE(gate.decide({1.0}, {.samples = 10}).answers);
  const GateDecision decision = gate.decide({0.0, 1.0}, {.samples = 9});
  EXPECT_EQ(decision.reason, GateReason::kTooFewSamples);
  EXPECT_EQ(decision.set, (Ints{1, 0}));
  EXPECT_TRUE(decision.unbounded);
}

TEST(AnswerGate, DescribesItsExamples) {
  const Examples examples{{{0.75, 0.25}, 0}, {{0.5, 0.25}, 1}, {{0.5}}, {}};
  EXPECT_EQ(AnswerGate::score(examples), (Doubles{0.25, 0.75, 1, 1}));
  const auto gate = AnswerGate::calibrate(examples);
  ASSERT_EQ(gate.curveSize(), 2U);
  EXPECT_EQ(gate.curvePoint(1).confidence, 0.5);
  EXPECT_EQ(gate.curvePoint(1).answerRate, 0.75);
  EXPECT_EQ(gate.curvePoint(1).errorRate, 2.0 / 3);
  EXPECT_EQ(gate.groups()[0].missed, 2);
  EXPECT_FALSE(gate.hasConstantConfidence());
  EXPECT_TRUE(AnswerGate::calibrate(Examples{{{1}, 0}, {{1}}}).hasConstantConfidence());
}

TEST(AnswerGate, RefusesBadInput) {
  const auto of = [](Examples examples, GateRule rule = {}, const Conditions& conditions = {}) {
    return refusal([&] { return AnswerGate::calibrate(examples, rule, conditions); });
  };
  EXPECT_EQ(of({{{1}, 0}, {{0.5, 85}, 0}}),
            "probabilities, row 1, column 1: must be a number from 0 to 1, got 85");
  EXPECT_EQ(of({{{1}, 1}}), "truth, row 0: must be the place of a candidate, got 1");
  EXPECT_NE(of({}, ErrorRateRule{.maxError = 10}), "");
  EXPECT_NE(of({}, ErrorRateRule{.seed = 1ULL << 60}), "");
  EXPECT_NE(of({}, SetSizeRule{.maxSetSize = 0}), "");
  EXPECT_NE(of({{{1}, 0}}, {}, {.weights = Doubles{1}}), "");
  EXPECT_NE(of({{{1}, 0}}, {}, {.clusters = Ints{0, 0}}), "");
  EXPECT_NE(refusal([] { return AnswerGate().decide({std::nan("")}); }), "");
}

TEST(AnswerGate, HashesPromptsAsJavaScriptDoes) {
  EXPECT_EQ(hashPrompt(""), 2250032943U);
  EXPECT_EQ(hashPrompt("Be brief."), 2983241724U);
  EXPECT_EQ(hashPrompt("é€😀"), 2197249503U);
}

TEST(AnswerGate, KeepsItsRuleAndNoteInASave) {
  const GateNote note{"small", hashPrompt("Be brief.")};
  for (const GateRule& rule : {GateRule(ErrorRateRule{.seed = static_cast<std::uint64_t>(-3)}),
                               GateRule(SetSizeRule{0.2, 0.1, 2})}) {
    const auto gate = AnswerGate::calibrate(rightAnswers(40), rule, {}, note);
    const AnswerGate again = throughJson(gate);
    EXPECT_EQ(toJson(again), toJson(gate));
    EXPECT_EQ(again.threshold(), gate.threshold());
    again.requireNote(note);
    EXPECT_NE(refusal([&] { again.requireNote({.model = "large"}); }), "");
    EXPECT_NE(refusal([&] { again.requireNote({.promptHash = hashPrompt("")}); }), "");
  }
  expectToOpenReleasedSaves<AnswerGate>();
}

}  // namespace
}  // namespace coverset
