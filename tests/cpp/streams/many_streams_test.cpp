#include <gtest/gtest.h>

#include <cmath>

#include "coverset/base/json_save.h"
#include "coverset/base/random.h"
#include "coverset/streams/adaptive_conformal.h"
#include "support.h"

namespace coverset {
namespace {

using List = std::vector<double>;
using Codes32 = std::vector<std::int32_t>;

List nested(const List& alphas, List proposals) {
  Levels(alphas).nest(proposals.data(), 1);
  return proposals;
}

TEST(Levels, NestsProposalsInAnyOrder) {
  EXPECT_EQ(nested({0.2, 0.1, 0.05}, {3, 2, 5}), (List{3, 3, 5}));
  EXPECT_EQ(nested({0.05, 0.2, 0.1}, {1, 3, 2}), (List{3, 3, 3}));
  EXPECT_EQ(nested({0.2, 0.1, 0.05}, {3, -kInfinity, 1}), (List{-kInfinity, -kInfinity, 1}));
  EXPECT_EQ(nested({0.2, 0.1, 0.05}, {3, kInfinity, -kInfinity}),
            (List{-kInfinity, kInfinity, kInfinity}));
  EXPECT_THROW(Levels(List{0.1, 0.1}), InputError);
  EXPECT_THROW(Levels(List{0.1, 1}), InputError);
}

// Errors of 1 to 9 at step 1 of series 0, and ten times those at step 2.
AdaptiveConformal warmed() {
  AdaptiveConformal tracker({.method = TrackerMethod::kAci, .alphas = {0.5, 0.1}});
  List y;
  for (int i = 1; i <= 9; ++i) y.insert(y.end(), {1.0 * i, 10.0 * i});
  tracker.warmStart(BandHistory::ofPoints(List(18), y, {}, {Codes32(9), {}, 2}));
  return tracker;
}

TEST(ManyStreams, APathHasEachLevelOfEachStepAndSurvivesASave) {
  AdaptiveConformal first = warmed();
  const List forecast{100, 200};
  const IssuedPath path = first.predictPath({Bands::around(forecast), true}, 0);
  EXPECT_EQ(path.intervals.upper, (List{105, 250, 109, 290}));
  EXPECT_EQ(first.predict(0, 1, {.series = 1}).upper, kInfinity);

  auto tracker = restore<AdaptiveConformal>(toJson(first));
  EXPECT_THROW(tracker.update(path, 107), InputError);
  EXPECT_EQ(tracker.updatePath(path, List{107, std::nan("")}), (Codes32{0b10, -1}));
  EXPECT_THROW(tracker.updateStep(path, 1, 107), InputError);
  EXPECT_EQ(tracker.updateStep(path, 2, 291), 0);
  const TrackerStatus status = tracker.statusOf({0, StreamKey::kAll});
  EXPECT_EQ(status.misses, 2);
  EXPECT_EQ(status.otherMisses, List{1});
  EXPECT_EQ(tracker.pending(), 1U);
  tracker.drop(1);
  EXPECT_EQ(tracker.pending(), 0U);
  EXPECT_FALSE(tracker.follows(1));
}

TEST(ManyStreams, RefusesBadStreamsAndChangesNothing) {
  AdaptiveConformal tracker = warmed();
  const auto before = toJson(tracker);
  const List two{0, 0};
  for (const StreamKey key : {StreamKey{-2, 1}, {0, 0}, {0, 500'001}, {INT32_MAX, INT32_MAX}}) {
    EXPECT_THROW(tracker.predict(0, 1, key), InputError);
    const Codes32 series{5, key.series};
    const Codes32 steps{1, key.step};
    EXPECT_THROW(tracker.replay(BandHistory::ofPoints(two, two, {}, {series, steps})), InputError);
  }
  EXPECT_THROW(tracker.replay(BandHistory::ofPoints(two, two, {}, {Codes32{0}})), InputError);
  EXPECT_THROW(tracker.replay(BandHistory::ofPoints(two, two, {}, {{}, {}, 3})), InputError);
  EXPECT_THROW(tracker.drop(StreamKey::kUnnamed), InputError);
  EXPECT_EQ(toJson(tracker), before);
}

TEST(ManyStreams, AReplayOfSeriesEqualsATrackerForEach) {
  Random random(1);
  List scores(900);
  Codes32 series(scores.size());
  std::vector<List> apart(3);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    series[i] = static_cast<std::int32_t>(random.below(3));
    apart[series[i]].push_back(scores[i] = random.uniform() * (1 + 50 * series[i]));
  }
  const List together = AdaptiveConformal().replay(scores, {series});
  for (std::int32_t code = 0; code < 3; ++code) {
    List own;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      if (series[i] == code) own.push_back(together[i]);
    }
    EXPECT_EQ(own, AdaptiveConformal().replay(apart[code]));
  }
}

TEST(ManyStreams, LabelSetsOfEachLevelFollowThoseOfTheFirst) {
  const List rows{0.9, 0.1, 0.9, 0.1};
  const ClassRows two = ClassRows::probabilities(Matrix<const double>{rows.data(), 2, 2});
  AdaptiveConformal tracker({.method = TrackerMethod::kAci, .alphas = {0.6, 0.1}});
  const LabelSets sets = tracker.replay(ClassHistory{two, Codes32{0, 0}});
  ASSERT_EQ(sets.size(), 4U);
  EXPECT_EQ(sets.at(1).size(), 1U);
  EXPECT_EQ(sets.at(3).size(), 2U);
}

}  // namespace
}  // namespace coverset
