#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "coverset/base/packed.h"
#include "coverset/base/pick.h"
#include "coverset/base/random.h"
#include "coverset/base/simd/split_kernels.h"
#include "coverset/calibration/clusters.h"
#include "coverset/learners/linear_algebra.h"
#include "coverset/learners/quantile_regression.h"
#include "coverset/learners/ridge.h"
#include "coverset/learners/stack_learner.h"
#include "coverset/learners/table_classifier.h"
#include "coverset/learners/table_regressor.h"
#include "coverset/tables/split_size.h"

namespace coverset {
namespace {

Table uniformTable(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  Random random(seed);
  Table table(rows, columns);
  for (double& value : table.values) value = random.uniform();
  return table;
}

Column noisyTargets(const Table& x) {
  Column y = uniformTable(x.rows, 1, 99).values;
  for (std::size_t i = 0; i < x.rows; ++i) y[i] = 5 * x.at(i, 0) * x.at(i, 0) + x.at(i, 1) * y[i];
  return y;
}

template <class Model>
std::vector<std::uint8_t> saved(Model& model) {
  std::vector<std::uint8_t> bytes;
  PackedArchive<std::uint8_t> archive(bytes);
  model.parts(archive);
  return bytes;
}

TEST(SplitKernels, AgreeWithPlainLoops) {
  Random random(1);
  for (std::size_t size = 1; size <= 40; ++size) {
    // Rows overlap and start at any byte, and the last ends where the allocation does.
    std::vector<std::uint8_t> bins(size + simd::kSplitLanes - 1);
    for (std::uint8_t& bin : bins) bin = random.below(256);
    std::vector<simd::SplitSample> samples(size);
    for (std::uint32_t i = 0; i < size; ++i) samples[i] = {i, float(random.below(100))};
    simd::U8x16 draws;
    for (unsigned lane = 0; lane < simd::kSplitLanes; ++lane) draws[lane] = random.below(256);

    const simd::U8x16 cuts = simd::cutsWithin(simd::binRange(bins.data(), samples), draws);
    const simd::LeftSums left = simd::sumLeft(bins.data(), samples, cuts, 50);
    for (unsigned lane = 0; lane < simd::kSplitLanes; ++lane) {
      const auto [lowest, highest] = std::ranges::minmax(std::span(bins).subspan(lane, size));
      EXPECT_EQ(cuts[lane], lowest + (highest - lowest) * draws[lane] / 256);
      float count = 0;
      float sum = 0;
      for (const auto& [offset, target] : samples) {
        if (bins[offset + lane] > cuts[lane]) continue;
        count += 1;
        sum += target - 50;
      }
      EXPECT_EQ(left.count[lane], count);
      EXPECT_EQ(left.sum[lane], sum);
    }
  }
}

TEST(Binning, SeparatesFewValuesAndLimitsMany) {
  EXPECT_EQ(cutPoints({3, 1, 1, 7}, 256), (Column{2, 5}));
  const double next = std::nextafter(1.0, 2.0);
  EXPECT_EQ(cutPoints({next, std::nextafter(next, 2.0)}, 256), Column{next});
  const Column cuts = cutPoints(uniformTable(5000, 1, 1).values, 256);
  EXPECT_GT(cuts.size(), 250U);
  EXPECT_LT(cuts.size(), 256U);
}

TEST(Forest, OutOfBagPredictionsNeverSeeTheirRow) {
  const Table x = uniformTable(60, 20, 1);
  for (std::size_t row = 0; row < x.rows; row += 7) {
    Column y(x.rows);
    y[row] = 1;
    const Forest forest = Forest::fit(x, y, {.trees = 31});
    EXPECT_EQ(forest.means(x, OutOfBag{})[row], 0);
    EXPECT_EQ(forest.means(x.slice(row, 1), OutOfBag{row})[0], 0);
    EXPECT_GT(forest.means(x)[row], 0.6);
  }
}

TEST(OutcomeDistribution, GivesValuesToCheckByHand) {
  const float shares[] = {0.25F, 0, 0.125F, 0.5F, 0.125F};
  const double values[] = {0, 1, 8, 9, 12};
  const OutcomeDistribution distribution{shares, values, 100};
  const double levels[] = {0.25, 0.3, 0.99};
  Column quantiles(3);
  distribution.quantiles(levels, quantiles);
  EXPECT_EQ(quantiles, (Column{100, 108, 112}));
  EXPECT_EQ(distribution.spread(109), 2.75);
  EXPECT_EQ(distribution.shortestInterval(0.7).min, 108);
  EXPECT_EQ(distribution.shortestInterval(0.7).max, 112);
}

TEST(Ridge, LeftOutResidualsEqualThoseOfRefitting) {
  for (const std::size_t columns : {3, 25}) {
    const Table x = uniformTable(12, columns, 2);
    const Column y = noisyTargets(x);
    const RidgeFit fit = RidgeProblem(x, y, 1).solve(0.3, x.rows);
    for (std::int32_t row = 0; row < 12; ++row) {
      RowIndices others = shuffledRows(x.rows, 0);
      std::erase(others, row);
      const LinearModel refit =
          RidgeProblem(x.select(others), pickRows<double>(y, others), 1).solve(0.3).model;
      EXPECT_NEAR(fit.leftOutResiduals[row], y[row] - refit.predict(x).at(row, 0), 1e-10);
    }
  }
}

TEST(QuantileRegression, LeavesItsShareOfRowsBelow) {
  const Table x = uniformTable(2000, 4, 3);
  Column y = noisyTargets(x);
  for (double& value : y) value = 1 / (value - 1);
  for (const double level : {0.01, 0.5, 0.95}) {
    const Column residuals =
        difference(y, fitQuantileRegression(x, y, {&level, 1}, 0, 1).predict(x).values);
    // The fit passes through one row for each of its five numbers.
    EXPECT_NEAR(std::ranges::count_if(residuals, [](double r) { return r < 0; }), level * 2000, 5);
  }
}

TEST(CalibrationRowCount, WastesNoCoverageAndMeetsTheLevel) {
  EXPECT_EQ(calibrationRowCount(824, {0.1}), 209U);
  EXPECT_EQ(calibrationRowCount(100000, {0.1}), 10499U);
  EXPECT_EQ(calibrationRowCount(200, {0.01}), 99U);
  EXPECT_EQ(calibrationRowCount(100, {0.01}), 25U);
}

// Under the sanitizers, this shows that no saved byte can send a prediction out of bounds.
template <class Model, class Predict>
void expectDamageIsHarmless(Model model, Predict predict) {
  const std::vector<std::uint8_t> bytes = saved(model);
  Random random(4);
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::vector<std::uint8_t> damaged = bytes;
    if (trial > 0) damaged[random.below(bytes.size())] = random.below(256);
    try {
      Model loaded;
      PackedArchive<std::uint8_t> archive(damaged, kFormatVersion);
      loaded.parts(archive);
      const Table result = predict(loaded);
      if (trial == 0) {
        EXPECT_EQ(result.values, predict(model).values);
      }
    } catch (const std::exception&) {
      EXPECT_GT(trial, 0);
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(PackedModel, RestoresExactlyAndSurvivesDamage) {
  const Table x = uniformTable(60, 2, 5);
  const RowIndices categories(2);
  Column y = noisyTargets(x);
  expectDamageIsHarmless(
      TableRegressor::fit({x, categories, y}, StackLearner({.use = RegressorUse::kQuantileBand,
                                                            .tuning = {.trees = 3}})),
      [&](const TableRegressor& model) {
        const PredictedBands bands = model.bands(x);
        return Table(x.rows, 0)
            .withColumn(bands.centers)
            .withColumn(bands.lower)
            .withColumn(bands.upper)
            .withColumn(bands.scales);
      });
  for (double& value : y) value = std::floor(value / 2);
  expectDamageIsHarmless(
      TableClassifier::fit({x, categories, y}, 3, ClassifierModel::kForest, {.trees = 3}),
      [&](const TableClassifier& model) { return model.probabilities(x); });
}

}  // namespace
}  // namespace coverset
