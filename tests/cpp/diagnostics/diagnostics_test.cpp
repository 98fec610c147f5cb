#include "coverset/diagnostics/coverage_law.h"
#include "coverset/diagnostics/strata.h"
#include "coverset/diagnostics/stratified_coverage.h"
#include "coverset/diagnostics/worst_slab.h"
#include "coverset/sets/score_conformal.h"
#include "support.h"

namespace coverset::testing {
namespace {

// The intervals [0, 1], [0, 2], [0, 3] and [0, 4], of which the first misses.
SetOutcomes fourIntervals() {
  Intervals sets(4);
  sets.upper = upTo(4);
  return SetOutcomes::of(sets, Doubles(4, 1.5), 0.1);
}

TEST(CoverageLaw, CountsAreUniformWhenCoverageIs) {
  // One score at rank 1 gives Beta(1, 1).
  const CoverageLaw law = CoverageLaw::of(1, {0.5});
  EXPECT_EQ(law.coveredCounts(3), Doubles(4, 0.25));
  EXPECT_DOUBLE_EQ(law.standardDeviation(), std::sqrt(1.0 / 12));
  EXPECT_NE(refusal([&] { return law.cdf(std::nan("")); }), "");
}

TEST(CalibrationSize, IsTheLeastFromWhichCoverageStaysClose) {
  const auto chance = [](std::size_t n) {
    const CoverageLaw law = CoverageLaw::of(n, {0.1});
    return law.cdf(0.95) - law.cdf(0.85);
  };
  const auto size = static_cast<std::size_t>(calibrationSize(0.1, 0.05, 0.9));
  EXPECT_LT(chance(size - 1), 0.9);
  for (std::size_t n = size; n < 5 * size; ++n) ASSERT_GE(chance(n), 0.9);
  EXPECT_NE(refusal([] { return calibrationSize(0.1, 0, 0.9); }), "");
}

TEST(StratifiedCoverage, FindsTheWorstRange) {
  const StratifiedCoverage found = coverageBySize(fourIntervals(), 2);
  ASSERT_EQ(found.strata.size(), 2U);
  EXPECT_EQ(found.worst, 0U);
  EXPECT_EQ(found.strata[0].coverage, 0.5);
  EXPECT_DOUBLE_EQ(found.gap, 0.25);
  EXPECT_EQ((Doubles{found.ranges[1].min, found.ranges[1].max}), (Doubles{3, 4}));
  EXPECT_NE(refusal([] { return coverageAlong(fourIntervals(), upTo(3)); }), "");
}

TEST(StratifiedCoverage, LeavesOutAClassWithoutRows) {
  const auto sets =
      ScoreConformal::calibrate(upTo(9)).predict({Doubles{1, 1, 10, 1, 1, 10}, Ints{0, 3, 6}});
  const Ints y{0, 2};
  const auto found = coverageByGroup(SetOutcomes::of(sets, y, 0.1), {Codes(y), Labels(3)});
  EXPECT_EQ(found.codes, y);
  EXPECT_EQ(found.worst, 1U);
  EXPECT_EQ(found.strata[1].meanSize, 2);
}

TEST(WorstSlab, RefusesRowsThatDoNotMatch) {
  const Doubles features = upTo(4);
  const auto covered = fourIntervals().covered;
  EXPECT_EQ(worstSlab({features.data(), 4, 1}, covered).direction.size(), 1U);
  EXPECT_NE(refusal([&] { return worstSlab({features.data(), 2, 2}, covered); }), "");
  EXPECT_NE(refusal([&] { return worstSlab({features.data(), 1, 4}, {covered.data(), 1}); }), "");
}

TEST(CoverageLaw, IsAPowerAtTheTopRank) {
  const CoverageLaw law = CoverageLaw::of(9, {0.1});
  EXPECT_NEAR(law.cdf(0.5), 1.0 / 512, 1e-15);
  EXPECT_NEAR(law.density(0.5), 9.0 / 256, 1e-14);
  EXPECT_NEAR(law.quantile(1.0 / 512), 0.5, 1e-10);
}

TEST(Strata, LeaveRoomForTheRestAfterAHeavyTie) {
  const Doubles values{0, 0, 0, 0, 0, 0, 1, 2, 3, 4};
  std::vector<std::int32_t> strata(values.size());
  const Doubles ranges = stratify(values, 3, strata);
  EXPECT_EQ(ranges, (Doubles{0, 0, 1, 2, 3, 4}));
  EXPECT_EQ(strata, (std::vector<std::int32_t>{0, 0, 0, 0, 0, 0, 1, 1, 2, 2}));
}

TEST(WorstSlab, CutsBetweenTiedValues) {
  Doubles features(500);
  std::vector<std::uint8_t> covered(features.size());
  for (std::size_t i = 0; i < features.size(); ++i) {
    features[i] = i % 5;
    covered[i] = i % 5 == 2 ? 0 : 1;
  }
  const Slab slab = worstSlab({features.data(), features.size(), 1}, covered);
  EXPECT_EQ((Doubles{slab.direction[0], slab.range.min, slab.range.max, slab.covered}),
            (Doubles{1, 1.5, 2.5, 0}));
  EXPECT_GT(slab.count, 30);
}

}  // namespace
}  // namespace coverset::testing
