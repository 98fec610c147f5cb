#include "coverset/base/random.h"
#include "coverset/streams/adaptive_conformal.h"
#include "coverset/streams/backtest.h"
#include "coverset/streams/drift_alarm.h"
#include "support.h"

namespace coverset::testing {
namespace {

// So slow that it stays at the conformal threshold of its window.
constexpr TrackerSettings kSteady{.method = TrackerMethod::kAci, .gamma = 1e-9};

ClassRows rowsOf(const Doubles& values, std::size_t columns) {
  return ClassRows::probabilities(
      Matrix<const double>{values.data(), values.size() / columns, columns});
}

TEST(AdaptiveConformal, IssuesIntervalsAndJudgesLateFeedback) {
  AdaptiveConformal tracker(kSteady);
  EXPECT_TRUE(tracker.shortfall().warmingUp);
  tracker.warmStart(BandHistory::ofPoints(Doubles(100), upTo(100)));
  EXPECT_FALSE(tracker.shortfall().warmingUp);
  const IssuedInterval first = tracker.predict(1000);
  const IssuedInterval second = tracker.predict(0, 2);
  EXPECT_EQ((Doubles{first.lower, first.upper, second.upper}), (Doubles{909, 1091, 182}));
  auto restored = throughJson(tracker);
  EXPECT_TRUE(restored.update(second, 182));
  EXPECT_FALSE(restored.update(first, 1092));
  EXPECT_EQ(restored.status().misses, 1);
  EXPECT_EQ(refusal([&] { return restored.update(first, 0); }),
            "id: has already had its feedback, got 1");
}

TEST(AdaptiveConformal, GivesEachTailHalfOfAlpha) {
  TrackerSettings settings = kSteady;
  settings.shape.sides = Sides::kEqualTailed;
  AdaptiveConformal tracker(settings);
  tracker.warmStart(BandHistory{{Doubles(100), Doubles(100)}, upTo(100)});
  const IssuedInterval issued = tracker.predictBand(0, 0);
  EXPECT_EQ((Doubles{issued.lower, issued.upper}), (Doubles{5, 96}));
  EXPECT_EQ(tracker.shortfall().needed, 19);
}

TEST(AdaptiveConformal, EveryMethodMissesAlphaOfADriftingStream) {
  Random random(1);
  Doubles scores(5000);
  for (std::size_t t = 0; t < scores.size(); ++t) scores[t] = random.uniform() * (1 + t / 5000.0);
  for (int method = 0; method < 5; ++method) {
    AdaptiveConformal replayed({.method = static_cast<TrackerMethod>(method)});
    AdaptiveConformal stepped(replayed.settings());
    const Doubles thresholds = replayed.replay(scores);
    for (std::size_t t = 0; t < scores.size(); ++t) {
      if (t == 2500) stepped = throughJson(stepped);
      const IssuedThreshold issued = stepped.predictThreshold();
      ASSERT_EQ(issued.threshold, thresholds[t]);
      stepped.update(issued, scores[t]);
    }
    EXPECT_NEAR(stepped.status().misses / scores.size(), 0.1, 0.03) << method;
  }
}

TEST(AdaptiveConformal, IssuesLabelsAndKeepsThoseThatAwaitFeedback) {
  TrackerSettings settings = kSteady;
  settings.maxPending = 3;
  AdaptiveConformal tracker(settings, {.labels = Labels::named({"a", "b", "c"})});
  Doubles past;
  for (int row = 0; row < 20; ++row) past.insert(past.end(), {0.25, 0.5, 0.25});
  tracker.warmStart(ClassHistory{rowsOf(past, 3), Ints(20)});
  const Doubles row{0.3, 0.1, 0.6};
  std::vector<IssuedLabels> issued;
  issued.reserve(4);
  for (int t = 0; t < 4; ++t) issued.push_back(tracker.predictLabels(rowsOf(row, 3)));
  EXPECT_EQ(issued[0].columns, (Ints{2, 0}));
  auto restored = throughJson(tracker);
  EXPECT_EQ(restored.dropped(), 1);
  EXPECT_NE(refusal([&] { return restored.update(issued[0], 0); }), "");
  EXPECT_NE(refusal([&] { return restored.update(issued[1], 3); }), "");
  EXPECT_TRUE(restored.update(issued[2], 0));
  EXPECT_FALSE(restored.update(issued[1], 1));
  restored.forget(issued[3]);
  EXPECT_EQ(restored.pending(), 0U);
  EXPECT_TRUE(restored.replay(ClassHistory{rowsOf(row, 3), Ints{2}}).contains(0, 2));
}

TEST(AdaptiveConformal, ARefusalChangesNothing) {
  AdaptiveConformal tracker;
  const IssuedInterval issued = tracker.predict(0);
  const std::string before = toJson(tracker);
  EXPECT_EQ(refusal([&] { return tracker.predict(0, 0); }), "scale: must be above 0, got 0");
  EXPECT_NE(refusal([&] { return tracker.predict(kInfinity); }), "");
  EXPECT_NE(refusal([&] { return tracker.predictBand(0, 1); }), "");
  EXPECT_NE(refusal([&] { return tracker.update({issued.id, issued.stamp + 1}, 0); }), "");
  EXPECT_NE(refusal([&] { return tracker.replay(BandHistory::ofPoints(upTo(2), upTo(3))); }), "");
  EXPECT_NE(
      refusal([&] { tracker.warmStart(BandHistory::ofPoints(upTo(2), Doubles{1, kInfinity})); }),
      "");
  EXPECT_EQ(toJson(tracker), before);
}

TEST(AdaptiveConformal, RefusesSettingsThatItWouldIgnore) {
  EXPECT_NE(refusal([] { return AdaptiveConformal({.gamma = 0.1}); }), "");
  EXPECT_EQ(
      refusal([] { return AdaptiveConformal({.shape = {Sides::kUpper}}).predictThreshold(); }),
      "sides: must be left out for a tracker of scores");
  EXPECT_EQ(refusal([] {
              return AdaptiveConformal({}, {ClassScore::usual(ClassMethod::kAps)}).predict(0);
            }),
            "score: must be left out for a tracker of predictions");
}

TEST(AdaptiveConformal, OpensReleasedSaves) { expectToOpenReleasedSaves<AdaptiveConformal>(); }

TEST(DriftAlarm, RingsAfterAChangeAndGoesOnFromASave) {
  DriftAlarm alarm({.seed = 3}, Doubles(200));
  alarm.observe(Doubles(100));
  EXPECT_EQ(alarm.status().alarmAt, -1);
  auto restored = throughJson(alarm);
  alarm.observe(upTo(30));
  restored.observe(upTo(30));
  EXPECT_GE(alarm.status().alarmAt, 100);
  EXPECT_NEAR(alarm.status().changeAt, 100, 5);
  EXPECT_EQ(toJson(restored), toJson(alarm));
  EXPECT_NE(refusal([&] { alarm.observe(Doubles{1, std::nan("")}); }), "");
  EXPECT_NE(refusal([] { return DriftAlarm({.delta = 1}); }), "");
}

TEST(DriftAlarm, OpensReleasedSaves) { expectToOpenReleasedSaves<DriftAlarm>(); }

TEST(Backtest, GivesKupiecsStatisticAndSeesClusters) {
  std::vector<std::uint8_t> covered(250, 1);
  const Backtest clean = backtest(covered, 0.01);
  EXPECT_NEAR(clean.kupiec.statistic, -500 * std::log(0.99), 1e-12);
  EXPECT_TRUE(clean.rough);
  std::fill_n(covered.begin() + 100, 25, 0);
  const Backtest clustered = backtest(covered, 0.1);
  EXPECT_NEAR(clustered.kupiec.pValue, 1, 1e-6);
  EXPECT_LT(clustered.independence.pValue, 1e-10);
  EXPECT_NE(refusal([] { return backtest({}, 0.1); }), "");
}

}  // namespace
}  // namespace coverset::testing
