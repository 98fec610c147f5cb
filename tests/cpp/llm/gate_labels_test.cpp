#include "coverset/base/random.h"
#include "coverset/llm/gate_labeller.h"
#include "coverset/streams/drift_alarm.h"
#include "coverset/streams/error_monitor.h"
#include "support.h"

namespace coverset {
namespace {

using namespace testing;
using Graded = std::vector<GradedExample>;

// Right answers with confidences 0, -1, -2 and so on.
Graded rightAnswers(int count) {
  Graded examples;
  for (int i = 0; i < count; ++i) examples.push_back({static_cast<double>(-i), true});
  return examples;
}

TEST(GradedGate, CertifiesAnyFiniteConfidence) {
  const auto gate = throughJson(AnswerGate::calibrateGraded(rightAnswers(29)));
  EXPECT_EQ(gate.threshold(), -28);
  EXPECT_TRUE(gate.decideGraded(0).answers);
  EXPECT_EQ(gate.decideGraded(-29).reason, GateReason::kLowConfidence);
  EXPECT_EQ(AnswerGate::calibrateGraded(rightAnswers(28)).threshold(), kInfinity);
  EXPECT_EQ(refusal([&] { return gate.decide({0.5}); }),
            "probabilities: are not for a gate from graded examples");
  EXPECT_EQ(AnswerGate::scoreGraded(Graded{{2, true}, {3, false}}), (Doubles{-2, kInfinity}));
}

TEST(GradedGate, CountsCopiesOnce) {
  Graded twice = rightAnswers(28);
  for (const GradedExample& example : rightAnswers(28)) twice.push_back(example);
  const auto gate = AnswerGate::calibrateGraded(twice);
  EXPECT_EQ(gate.copies(), 2U);
  EXPECT_EQ(gate.threshold(), kInfinity);
}

TEST(GateSignals, FindTheSignalThatTellsWrongAnswers) {
  Random random(1);
  Graded examples;
  for (int i = 0; i < 1000; ++i) {
    const bool doubted = random.uniform() < 0.4;
    examples.push_back({random.uniform(), !doubted, {random.uniform(), doubted ? 7.0 : 3.0}});
  }
  const auto gate = throughJson(AnswerGate::calibrateGraded(examples));
  EXPECT_TRUE(gate.decideGraded(0.1, {.signals = {0.5, 3}}).answers);
  EXPECT_FALSE(gate.decideGraded(0.5, {.signals = {0.5, 7}}).answers);
  EXPECT_NE(refusal([&] { return gate.decideGraded(0.5, {.signals = {0.5}}); }), "");
  examples[3].signals.pop_back();
  EXPECT_EQ(refusal([&] { return AnswerGate::calibrateGraded(examples); }),
            "signals, row 3: must be as many as in row 0, got 1");
}

TEST(FairSample, KeepsEachRowWithTheLeastChanceOverItsOwn) {
  Doubles chances;
  Ints rows;
  for (int i = 0; i < 30000; ++i) {
    chances.push_back(std::array{0.1, 0.5, kRandomSample}[i % 3]);
    rows.push_back(i);
  }
  Random random(1);
  std::array<int, 3> kept{};
  for (const int row : fairSample(chances, 1, rows, random)) ++kept[row % 3];
  EXPECT_EQ(kept[0], 10000);
  EXPECT_NEAR(kept[1], 2000, 160);
  EXPECT_EQ(kept[2], 10000);
}

// With every answer wrong at the limit's own rate, the randomized test passes with just its level.
TEST(ErrorWalk, ADrawThatCertifiesSpendsDeltaAndNoMore) {
  const Doubles tied(40, 1);
  double passed = 0;
  double ways = 1;
  for (int wrongCount = 0; wrongCount < 5; ++wrongCount) {
    std::vector<std::uint8_t> wrong(40);
    std::fill_n(wrong.begin(), wrongCount, 1);
    const RankedAnswers answers(tied, wrong);
    const double mass = ways * std::pow(0.1, wrongCount) * std::pow(0.9, 40 - wrongCount);
    for (int step = 0; step < 1000; ++step) {
      const Cutoff cutoff =
          certifyErrorRate(answers, {}, (step + 0.5) / 1000, {.drawCertifies = true});
      if (cutoff.answered > 0) passed += mass / 1000;
    }
    ways *= (40.0 - wrongCount) / (wrongCount + 1);
  }
  EXPECT_NEAR(passed, 0.05, 1e-4);
}

TEST(GateLabeller, SpendsItsLabelsWhereTheModelIsGoodAndSurvivesSaves) {
  Random random(2);
  Doubles pool(3000);
  std::vector<Label> names;
  for (double& confidence : pool) {
    confidence = random.uniform();
    names.emplace_back(names.size() % 2 == 0 ? "even" : "odd");
  }
  auto labeller = GateLabeller::ofConfidences(pool, 300, {}, {.groups = Groups::of(names)});
  int low = 0;
  while (const auto index = labeller.next()) {
    labeller.add(*index, pool[*index] > 0.75);
    low += pool[*index] < 0.5 ? 1 : 0;
    if (labeller.labelled() % 70 == 5) labeller = throughJson(labeller);
  }
  EXPECT_EQ(labeller.labelled(), 300U);
  EXPECT_LT(low, 10);
  const AnswerGate gate = labeller.finish();
  EXPECT_TRUE(gate.decideGraded(0.8, {.group = "odd"}).answers);
  EXPECT_FALSE(gate.decideGraded(0.7, {.group = "even"}).answers);
  EXPECT_NEAR(gate.summary().answerRate, 0.26, 0.03);
  EXPECT_NE(refusal([&] { labeller.add(0, true); }), "");
}

TEST(GateLabeller, TakesCandidates) {
  std::vector<GateExample> pool(1);
  for (int i = 0; i < 29; ++i) pool.push_back({{0.1, 0.9 - i / 100.0}});
  auto labeller = GateLabeller::ofCandidates(pool, 100);
  for (const int index : labeller.pending()) labeller.add(index, true);
  EXPECT_EQ(labeller.labelled(), 29U);
  EXPECT_EQ(labeller.finish().decide({0.2, 0.8}).set, Ints{1});
}

TEST(ErrorMonitor, RingsOnWrongAnswersAndRefusesAnUndeclaredChance) {
  ErrorMonitor monitor;
  for (int i = 0; i < 100; ++i) monitor.observe(true);
  EXPECT_EQ(monitor.status().alarmAt, -1);
  monitor = throughJson(monitor);
  for (int i = 0; i < 25; ++i) monitor.observe(false);
  EXPECT_GT(monitor.status().alarmAt, 100);
  EXPECT_EQ(monitor.status().changeAt, 100);
  EXPECT_EQ(monitor.errorRate(), 0.2);
  EXPECT_NE(refusal([&] { monitor.observe(true, 0.5); }), "");
  EXPECT_NE(refusal([] { DriftAlarm({.minLabelProbability = 0.5}).observe(Doubles{1}); }), "");
}

TEST(GateLabels, OpenTheSavesOfJavaScript) {
  expectToOpenReleasedSaves<ErrorMonitor>();
  const auto saves = releasedSaves(GateLabeller::kKind, kFormatVersion);
  EXPECT_FALSE(saves.empty());
  for (const nlohmann::json& saved : saves) {
    EXPECT_EQ(restore<GateLabeller>(saved.dump()).labelled(), 3U);
  }
}

}  // namespace
}  // namespace coverset
