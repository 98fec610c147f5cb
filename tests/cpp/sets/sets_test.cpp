#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "coverset/base/error.h"
#include "coverset/base/simd/members.h"
#include "coverset/sets/band.h"
#include "coverset/sets/candidates.h"
#include "coverset/sets/level_search.h"
#include "coverset/sets/plane_search.h"
#include "coverset/sets/summary.h"

namespace coverset {
namespace {

using Doubles = std::vector<double>;

constexpr MassCheck kNormalized{MassCheck::Kind::kNormalized, 0.002};

double bell(double x, double centre, double sd) {
  return std::exp(-std::pow((x - centre) / sd, 2) / 2) / (sd * std::sqrt(2 * std::numbers::pi));
}

TEST(DensityMass, TrapezoidsAndTheirError) {
  // x^2 on [0, 3] is 9, and each trapezoid adds 1 / 6.
  const Integral integral(Doubles{0, 1, 2, 3}, Doubles{0, 1, 4, 9});
  EXPECT_DOUBLE_EQ(integral.mass, 9.5);
  EXPECT_DOUBLE_EQ(integral.error, 0.5);
  Doubles heights(4);
  heightsOf(Doubles{0, -2, kInfinity, -kInfinity}, heights);
  EXPECT_NEAR(heights[0], 1, 1e-12);
  EXPECT_NEAR(heights[1], std::exp(2), 1e-11);
  EXPECT_EQ(heights[2] + heights[3], 0);
}

TEST(DensityMass, RoughHeightsHaveAFloatsPrecisionAtAnyScale) {
  for (const double offset : {-350.0, -200.0, 0.0, 200.0}) {
    for (std::size_t size = 1; size < 12; ++size) {
      Doubles scores(size);
      for (std::size_t i = 0; i < size; ++i) scores[i] = offset + 0.7 * static_cast<double>(i);
      scores[size / 2] = size % 3 == 0 ? -kInfinity : kInfinity;
      Doubles exact(size);
      Doubles rough(size);
      heightsOf(scores, exact);
      roughHeightsOf(scores, rough);
      for (std::size_t i = 0; i < size; ++i) EXPECT_NEAR(rough[i], exact[i], 1e-6 * exact[i]);
    }
  }
}

TEST(DensityMass, AlternatePointsEachGiveAMass) {
  const Range odd = alternateMasses(Doubles{0, 1, 2, 3, 4}, Doubles{1, 5, 2, 7, 3});
  EXPECT_EQ((Doubles{odd.min, odd.max}), (Doubles{8, 24}));
  const Range even = alternateMasses(Doubles{0, 1, 2, 3}, Doubles{1, 5, 2, 7});
  EXPECT_EQ((Doubles{even.min, even.max}), (Doubles{5, 17}));
}

TEST(LevelSearch, FindsALightSpikeOrGivesTheWholeLine) {
  const auto endsWith = [](double sd) {
    LevelSearch search({-10, 10}, 256, {});
    for (search.start(4, kNormalized); !search.probes().empty();) {
      Doubles scores = search.probes();
      for (double& y : scores) y = -std::log(0.99 * bell(y, 0, 1) + 0.01 * bell(y, 7.3, sd));
      search.answer(scores);
    }
    Regions out;
    search.write(out);
    return out.ends;
  };
  const Doubles ends = endsWith(1e-3);
  ASSERT_EQ(ends.size(), 4U);
  EXPECT_NEAR(ends[3], 7.3 + 1e-3 * std::sqrt(2 * (4 + std::log(bell(0, 0, 0.1)))), 1e-7);
  EXPECT_EQ(endsWith(1e-10), (Doubles{-kInfinity, kInfinity}));
}

TEST(PlaneSearch, FindsAModePastTheWindow) {
  PlaneSearch search({-5, 5}, {-5, 5}, 96, 4, kNormalized);
  while (!search.done()) {
    Doubles xs(search.grid().size());
    Doubles ys(xs.size());
    search.grid().writeAxis(0, xs);
    search.grid().writeAxis(1, ys);
    for (std::size_t k = 0; k < xs.size(); ++k)
      xs[k] = -std::log((bell(xs[k], 0, 1) + bell(xs[k], 14, 1)) / 2 * bell(ys[k], 0, 1));
    search.answer(xs);
  }
  const double area = 4 * std::numbers::pi * (4 - std::log(4 * std::numbers::pi));
  EXPECT_NEAR(search.contours().area, area, area / 100);
  EXPECT_EQ(search.contours().rings.size(), 4U);
}

TEST(Band, ScoresAndIntervals) {
  const Doubles lower{0, 0, 0};
  const Doubles upper{4, 4, 4};
  Doubles scores(3);
  bandScores({lower, upper, {}}, Doubles{5, 2, -3}, Side::kBoth, {}, scores);
  EXPECT_EQ(scores, (Doubles{1, -2, 3}));

  const Doubles thresholds{1, kInfinity, -5};
  Doubles low(3);
  Doubles high(3);
  std::vector<std::uint8_t> empty(3);
  bandIntervals({lower, upper, {}}, Values(thresholds), Values(thresholds), {-9, kInfinity},
                {low, high, empty});
  EXPECT_EQ(low, (Doubles{-1, -9, 2}));
  EXPECT_EQ(high, (Doubles{5, kInfinity, 2}));
  EXPECT_EQ(empty, (std::vector<std::uint8_t>{0, 0, 1}));
}

TEST(Band, RefusalNamesTheRow) {
  const Doubles predictions{1, NAN};
  Doubles scores(2);
  try {
    bandScores(Bands::around(predictions), Doubles{1, 2}, Side::kBoth, {}, scores);
    FAIL();
  } catch (const InputError& error) {
    EXPECT_STREQ(error.field, "predictions");
    EXPECT_EQ(error.row, 1);
  }
}

TEST(Candidates, RowsOfAnyLength) {
  const std::vector<std::int32_t> starts{0, 2, 2, 11};
  std::vector<std::uint8_t> bits(2);
  Doubles keys(11 + simd::kSpareKeys);
  EXPECT_EQ(candidateSets({Doubles{1, 5, 3, 3, 9, 0, 4, 4, 1, 2, 7}, starts}, 3.0, bits, keys), 6U);
  Doubles sizes(3);
  countMembers(bits, starts, sizes);
  EXPECT_EQ(sizes, (Doubles{1, 0, 5}));
}

TEST(Summary, IntervalScoreChargesMisses) {
  Doubles scores(2);
  intervalScores(Doubles{0, 0}, Doubles{4, 4}, Doubles{5, 1}, 0.1, scores);
  EXPECT_EQ(scores, (Doubles{24, 4}));
}

}  // namespace
}  // namespace coverset
