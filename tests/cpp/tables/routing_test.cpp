#include <cmath>

#include "coverset/base/random.h"
#include "coverset/tables/hold_out.h"
#include "coverset/tables/inspect.h"
#include "coverset/tables/lanes.h"
#include "coverset/tables/new_labels.h"
#include "coverset/tables/split_size.h"
#include "coverset/tables/table_plan.h"
#include "coverset/tables/trend.h"
#include "support.h"

namespace coverset::testing {
namespace {

using Bytes = std::vector<std::uint8_t>;

// Lane 2 is for new subjects, and falls back to 1 and then 0. Branch 0 has two backtests.
Route routeOf(std::int32_t lane, Horizon horizon, const Ints& lacks = {}) {
  Bytes lacking(8);
  for (const std::int32_t calibration : lacks) lacking[calibration] = 1;
  return LaneMap{Ints{0, 1, 1}, Ints{-1, 0, 1}, Ints(5, 0), Bytes{1, 1, 2, 2, 3}}.choose(
      lane, horizon, lacking);
}

TEST(LaneMap, FallsBackWhileALaneLacksRows) {
  EXPECT_EQ(routeOf(2, Horizon::kInside).lane, 2);
  EXPECT_FALSE(routeOf(2, Horizon::kInside).fewSubjects);
  EXPECT_EQ(routeOf(2, Horizon::kInside, {2}).lane, 1);
  const Route last = routeOf(2, Horizon::kInside, {0, 1, 2});
  EXPECT_EQ(last.lane, 0);
  EXPECT_TRUE(last.fewSubjects);
  EXPECT_EQ(last.drift, Drift::kNone);
  EXPECT_EQ(refusal([] { return routeOf(3, Horizon::kInside); }),
            "router: must name a lane, got 3");
}

TEST(LaneMap, AddsTheTrialsThatLookedAsFarAhead) {
  EXPECT_EQ(routeOf(0, Horizon::kNear).trials, (Ints{0, 1}));
  EXPECT_EQ(routeOf(0, Horizon::kNear, {4}).trials, (Ints{2, 3}));
  EXPECT_EQ(routeOf(0, Horizon::kFar, {5}).trials, (Ints{Route::kPassedOver, 3, 4}));
  EXPECT_EQ(routeOf(0, Horizon::kFar).drift, Drift::kTested);
  EXPECT_EQ(routeOf(0, Horizon::kBeyond).drift, Drift::kUntested);
  EXPECT_EQ(routeOf(0, Horizon::kSoon, {5, 6}).drift, Drift::kUntested);
  EXPECT_EQ(routeOf(1, Horizon::kSoon).drift, Drift::kUntested);
}

TEST(RowRouter, SurvivesSavingAndRefusesAColumnThatItLacks) {
  RowRouter router;
  router.columns = 1;
  router.keys.push_back({.column = 0, .lane = 1, .seen = {3, 5}, .missingLane = 2});
  router.time = RowRouter::kGivenTime;
  std::iota(router.ends, router.ends + 4, 10);
  RowRouter again;
  readSave(writeSave("Router", router), "Router", again);
  Ints lanes(3);
  Bytes horizons(3);
  const Doubles raw{5, 4, NAN};
  again.route({raw.data(), 3, 1}, Doubles{10, 11.5, 99}, lanes, horizons);
  EXPECT_EQ(lanes, (Ints{0, 1, 2}));
  EXPECT_EQ(horizons, (Bytes{0, 2, 4}));
  router.keys[0].column = 1;
  EXPECT_NE(refusal([&] { readSave(writeSave("Router", router), "Router", again); }), "");
}

// A subject of ten rows, and a measurement.
struct Visits {
  Visits() {
    Random random(2);
    for (std::size_t i = 0; i < raw.rows; ++i) {
      raw.at(i, 0) = std::floor(double(i) / 10);
      raw.at(i, 1) = random.uniform();
      y.push_back(random.uniform());
    }
  }

  Table raw{600, 2};
  Ints categories{60, 0};
  Doubles y;
};

TEST(InspectTable, FindsSubjectsAndChecksLengths) {
  const Visits visits;
  const TableFindings found = inspectTable({visits.raw, visits.categories, visits.y});
  EXPECT_EQ(found.identifiers, Ints{0});
  EXPECT_EQ(found.names, Ints{0});
  EXPECT_EQ(found.timeColumn, -1);
  EXPECT_EQ(found.copies, 0U);
  EXPECT_EQ(clusterCount(600, found.units), 60U);
  EXPECT_EQ(refusal([&] { return inspectTable({visits.raw, visits.categories, upTo(5)}); }),
            "y: must have a length that matches, got 5");
}

TEST(TablePlan, HoldsOutWhatEachTailNeeds) {
  const Visits visits;
  const Table raw({visits.y.data(), 30, 1});
  const auto heldOut = [&](Sides sides) {
    return planTable({raw, Ints{0}}, {.level = {0.1}, .sides = sides}).lanes[0].heldOut.rows.size();
  };
  EXPECT_EQ(heldOut(Sides::kSymmetric), 9U);
  EXPECT_EQ(heldOut(Sides::kEqualTailed), 19U);
  EXPECT_EQ(calibrationRowCount(824, {0.1}), 209U);
}

TEST(TimeEffect, TellsATrendFromAStep) {
  const Doubles times = upTo(400);
  const Table raw({times.data(), 400, 1});
  Doubles step(100, 0);
  step.resize(400, 5);
  const auto effectOn = [&](Values y) { return effectOfTime({raw, Ints{0}, y}, 0, Doubles{300}); };
  EXPECT_EQ(effectOn(times), TimeEffect::kTrend);
  EXPECT_EQ(effectOn(step), TimeEffect::kLevel);
}

TEST(ColumnProfile, CountsRepeatsAndNumbersValuesAsTheyAppear) {
  const ColumnProfile profile(Doubles{7, 3, NAN, 7});
  EXPECT_EQ(profile.clusters, (Ints{0, 1, 2, 0}));
  EXPECT_EQ(profile.distinct, 2U);
  EXPECT_EQ(profile.repeated, 2U);
  EXPECT_EQ(profile.leastGap, 4);
}

TEST(HoldOut, TakesTheNearestWholeNumberOfClusters) {
  EXPECT_EQ(holdOut(10).heldOut.size(), 3U);
  EXPECT_EQ(holdOut(6, Ints{0, 0, 1, 1, 2, 2}, 0.3).heldOut.size(), 2U);
  EXPECT_EQ(refusal([] { return holdOut(10, {}, 1); }),
            "share: must be above 0 and below 1, got 1");
}

TEST(NewLabels, AreThoseThatThePastLacks) {
  EXPECT_EQ(absentLabels(Doubles{0, 2, 2}, 4), (Ints{1, 3}));
  EXPECT_NE(refusal([] { return absentLabels(Doubles{4}, 4); }), "");
}

}  // namespace
}  // namespace coverset::testing
