#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "coverset/base/binomial.h"
#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/random.h"
#include "coverset/calibration/threshold.h"

namespace coverset {
namespace {

std::vector<double> oneTo(std::size_t n) {
  std::vector<double> values(n);
  std::iota(values.begin(), values.end(), 1.0);
  return values;
}

TEST(Rank, MatchesWholeNumberArithmeticForEveryDecimalAlpha) {
  for (std::size_t n = 0; n <= 1000; ++n) {
    for (std::size_t thousandths = 1; thousandths < 1000; ++thousandths) {
      ASSERT_EQ(conformalRank(n, {thousandths / 1000.0}), n + 1 - (n + 1) * thousandths / 1000)
          << n << " points at " << thousandths;
    }
  }
}

TEST(Rank, PointsNeededIsTheFirstSizeWithAFiniteThreshold) {
  for (const double alpha : {0.001, 0.05, 0.1, 0.18, 0.5, 0.99}) {
    for (const double delta : {0.0, 0.01, 0.3}) {
      const auto n = static_cast<std::size_t>(pointsNeeded({alpha, delta}));
      EXPECT_LE(conformalRank(n, {alpha, delta}), n);
      EXPECT_EQ(conformalRank(n - 1, {alpha, delta}), n);
    }
  }
}

// Reference values in this file are from scipy.stats.
TEST(Rank, WithDeltaFollowsTheBetaLaw) {
  EXPECT_EQ(conformalRank(100, {0.1, 0.05}), 96U);
  EXPECT_EQ(conformalRank(1000, {0.1, 0.05}), 916U);
  EXPECT_EQ(conformalRank(1000000, {0.1, 0.05}), 900494U);
  // Exact ties, and SciPy's value where the next rank misses by only 1.3e-10.
  for (const std::size_t n : {1, 9, 11, 19, 399})
    EXPECT_EQ(conformalRank(n, {0.5, 0.5}), n / 2 + 1);
  EXPECT_EQ(conformalRank(706488, {0.2, 0.5}), 565192U);
}

TEST(Binomial, TailsAndBounds) {
  EXPECT_NEAR(binomialCdf(5, 100, 0.1), 0.05757688648703396, 1e-13);
  EXPECT_NEAR(binomialCdf(15, 100, 0.1), 0.9601094728889165, 1e-13);
  const Range interval = binomialInterval(90, 100, 0.95);
  EXPECT_NEAR(interval.min, 0.8237774022598247, 1e-11);
  EXPECT_NEAR(interval.max, 0.9509953107785141, 1e-11);
  EXPECT_EQ(binomialInterval(0, 10, 0.95).min, 0);
  EXPECT_NEAR(binomialInterval(0, 10, 0.95).max, 1 - std::pow(0.025, 0.1), 1e-11);
}

TEST(Threshold, IsTheScoreAtTheRank) {
  EXPECT_EQ(threshold(oneTo(99), {0.1}), 90);
  EXPECT_EQ(threshold(oneTo(149), {0.18}), 123);
  EXPECT_EQ(threshold(oneTo(8), {0.1}), kInfinity);
  EXPECT_EQ(threshold({}, {0.1}), kInfinity);
  EXPECT_THROW(threshold(oneTo(9), {1.0}), InputError);
}

TEST(Threshold, EachCellHasItsOwn) {
  const std::vector<std::int32_t> cells{0, 1, 0, 1, 0, 1, 2};
  std::vector<double> thresholds(4);
  cellThresholds(oneTo(7), cells, {0.25}, thresholds);
  EXPECT_EQ(thresholds, (std::vector<double>{5, 6, kInfinity, kInfinity}));
}

TEST(Threshold, LargeCellsGetTheirOwnEvenIfASampleMisleads) {
  constexpr std::size_t kRows = 64000;
  Random random(2);
  std::vector<double> scores(kRows);
  std::vector<std::int32_t> cells(kRows);
  for (std::size_t row = 0; row < kRows; ++row) {
    cells[row] = row < 5 ? 3 : row % 50 == 0 ? 2 : row % 2;
    scores[row] = cells[row] == 0 ? random.below(7) : 100 * random.uniform();
  }
  // These are the rows that cell_scores.cpp samples.
  std::vector<double> misleading = scores;
  Random sampler(0);
  for (std::size_t row = 0; row < kRows; row += 32) misleading[row + sampler.below(32)] += 1000;

  for (const std::vector<double>& all : {scores, misleading}) {
    for (const Level level : {Level{0.1}, Level{0.1, 0.05}, Level{0.001}, Level{0.99}}) {
      std::vector<double> found(5);
      cellThresholds(all, cells, level, found);
      for (std::int32_t cell = 0; cell < 5; ++cell) {
        std::vector<double> own{kInfinity};
        for (std::size_t row = 0; row < kRows; ++row) {
          if (cells[row] == cell) own.push_back(all[row]);
        }
        std::ranges::sort(own);
        EXPECT_EQ(found[cell], own[conformalRank(own.size() - 1, level) - 1]);
      }
    }
  }
}

TEST(Threshold, WeightsCountTheTestPoint) {
  const std::vector<double> weights{4, 3, 1, 1};
  std::vector<double> sorted(4);
  std::vector<double> tails(4);
  std::vector<std::int32_t> starts(2);
  const double unit = rankScores(oneTo(4), {}, weights, sorted, starts, tails);
  const std::vector<double> own{1, 0, 2, 1e300, 1};
  std::vector<double> out(own.size());
  weightedThresholds({sorted, starts, tails, unit}, 0.2, {}, own, {out.data(), out.size(), 1});
  EXPECT_EQ(out, (std::vector<double>{3, 3, 4, kInfinity, 3}));
}

std::vector<double> awkwardValues(std::size_t n, int kind, Random& random) {
  std::vector<double> values(n);
  for (std::size_t i = 0; i < n; ++i) {
    const double u = random.uniform();
    const double choices[] = {u - 0.5, std::floor(u * 3), -1.0 * i, std::exp(1400 * (u - 0.5)),
                              u < 0.3   ? kInfinity
                              : u < 0.6 ? -0.0
                                        : 0.0};
    values[i] = choices[kind];
  }
  return values;
}

TEST(Order, AgreesWithTheStandardLibrary) {
  Random random(1);
  for (const std::size_t n : {1, 2, 25, 399, 400, 1999, 2000, 5000, 30000}) {
    for (int kind = 0; kind < 5; ++kind) {
      const std::vector<double> values = awkwardValues(n, kind, random);
      std::vector<std::int32_t> order(n);
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, {}, [&](std::int32_t i) { return values[i]; });
      ASSERT_EQ(ascendingOrder(values), order);
      std::vector<double> sorted = values;
      sortValues(sorted);
      for (std::size_t i = 0; i < n; ++i) ASSERT_EQ(sorted[i], values[order[i]]);
      for (const std::size_t k : {std::size_t{1}, n / 2 + 1, n * 9 / 10 + 1, n}) {
        ASSERT_EQ(kthSmallest(values, k), sorted[k - 1]);
      }
      std::vector<double> counts(n);
      countBelow(sorted, values, counts);
      for (std::size_t i = 0; i < n; ++i) {
        ASSERT_EQ(counts[i], std::ranges::lower_bound(sorted, values[i]) - sorted.begin());
      }
    }
  }
}

}  // namespace
}  // namespace coverset
