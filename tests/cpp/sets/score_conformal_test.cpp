#include "coverset/sets/score_conformal.h"

#include <cmath>
#include <thread>

#include "support.h"

namespace coverset::testing {
namespace {

Ints listOf(Indices members) { return {members.begin(), members.end()}; }

TEST(ScoreConformal, KeepsTheCandidatesWithinTheThresholdLowestFirst) {
  const auto model = throughJson(ScoreConformal::calibrate(upTo(99)));
  const Doubles scores{91, 90, 3, 100};
  const Ints starts{0, 3, 3, 4};
  const LabelSets sets = model.predict({scores, starts});
  EXPECT_EQ(listOf(sets.at(0)), (Ints{2, 1}));
  EXPECT_TRUE(sets.at(1).empty());
  EXPECT_FALSE(sets.contains(2, 0));
  Doubles pValues(4);
  model.pValues({scores, starts}, {}, pValues);
  EXPECT_EQ(pValues, (Doubles{0.1, 0.11, 0.98, 0.01}));
}

TEST(ScoreConformal, WeighsEachRowAgainstTheCalibration) {
  const auto model = ScoreConformal::calibrate(upTo(3), {0.5}, {.weights = Doubles{1, 1, 4}});
  bool outweighed = false;
  EXPECT_EQ(model.threshold({.weights = Doubles{1}, .outweighed = &outweighed}), 3);
  EXPECT_FALSE(outweighed);
  EXPECT_EQ(model.threshold({.weights = Doubles{7}, .outweighed = &outweighed}), kInfinity);
  EXPECT_TRUE(outweighed);
  EXPECT_EQ(refusal([&] { return model.threshold(); }),
            "weights: is missing, but calibration had it");
}

TEST(ScoreConformal, CountsAClusterOnce) {
  const auto model = ScoreConformal::calibrate(upTo(99), {}, {.clusters = Ints(99)});
  const Shortfall shortfall = model.calibration().shortfall(0.1);
  EXPECT_EQ(model.threshold(), kInfinity);
  EXPECT_EQ(shortfall.counts, Ints{1});
  EXPECT_EQ(shortfall.needed, 9);
  EXPECT_TRUE(model.calibration().lacksRows(0.1));
}

TEST(ScoreConformal, RefusesNaNAndBadShapes) {
  const Doubles withNaN{1, std::nan("")};
  EXPECT_EQ(refusal([&] { return ScoreConformal::calibrate(withNaN); }),
            "scores, row 1: must be a number, got nan");
  EXPECT_EQ(refusal([&] { return threshold(withNaN, {}); }),
            "scores, row 1: must be a number, got nan");
  EXPECT_EQ(refusal([] { return ScoreConformal().predict({upTo(2), Ints{0, 3}}); }),
            "starts: must rise from 0 to the number of scores");
}

constexpr const char* kOtherAlpha =
    "alpha: must be that of calibration, as compact() keeps no other threshold, got 0.5";
constexpr const char* kNoScores =
    "scores: are needed here, but compact() keeps only thresholds. Use the full calibration.";

TEST(ScoreConformal, WithoutItsScoresGivesOnlyTheThresholdsThatItHad) {
  auto model = ScoreConformal::calibrate(upTo(99));
  EXPECT_EQ(model.threshold(), 90);
  model.dropScores();
  EXPECT_EQ(model.threshold(), 90);
  EXPECT_EQ(refusal([&] { return model.threshold({.alpha = 0.5}); }), kOtherAlpha);
  EXPECT_EQ(refusal([&] { return toJson(model); }), kNoScores);
}

TEST(ScoreConformal, CompactKeepsItsOwnThresholdAndLeavesACopyWhole) {
  const auto whole = ScoreConformal::calibrate(upTo(9999));
  EXPECT_EQ(whole.threshold({.alpha = 0.5}), 5000);
  auto small = whole;
  small.compact();
  const std::string saved = toJson(small);
  EXPECT_LT(saved.size(), 1000);
  for (const ScoreConformal& model : {small, restore<ScoreConformal>(saved)}) {
    EXPECT_EQ(model.threshold(), 9000);
    EXPECT_EQ(model.calibration().size(), 9999);
    EXPECT_FALSE(model.calibration().lacksRows(0.1));
    EXPECT_EQ(toJson(model), saved);
    EXPECT_EQ(refusal([&] { return model.threshold({.alpha = 0.5}); }), kOtherAlpha);
    EXPECT_EQ(refusal([&] { return model.scores(); }), kNoScores);
  }
  EXPECT_EQ(whole.threshold({.alpha = 0.2}), 8000);
}

TEST(ScoreConformal, CompactRefusesWeightsAndChangesNothing) {
  auto model = ScoreConformal::calibrate(upTo(99), {}, {.weights = upTo(99)});
  EXPECT_EQ(refusal([&] { model.compact(); }),
            "weights: cannot be used with compact(): each new row's threshold is found from the "
            "scores");
  EXPECT_EQ(model.scores(), upTo(99));
}

TEST(ScoreConformal, RefusesACalibrationByClass) {
  const Calibration byClass({Array<double>(upTo(2))}, Strata(2, {}, {Ints{0, 1}, 2}), {});
  EXPECT_EQ(refusal([&] { ScoreConformal().calibrateOn(byClass); }),
            "the classes: must have a length that matches, got 2");
}

TEST(ScoreConformal, AnswersManyThreadsAtOnce) {
  const auto model = ScoreConformal::calibrate(upTo(999));
  std::vector<Doubles> found(4);
  std::vector<std::thread> threads;
  threads.reserve(found.size());
  for (Doubles& own : found) {
    threads.emplace_back([&] {
      for (int k = 999; k > 0; --k) own.push_back(model.threshold({.alpha = k / 1000.0}));
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const Doubles& own : found) EXPECT_EQ(own, upTo(999));
}

TEST(ScoreConformal, OpensWhatJavaScriptSaved) { expectToOpenReleasedSaves<ScoreConformal>(); }

}  // namespace
}  // namespace coverset::testing
