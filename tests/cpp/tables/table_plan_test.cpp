#include "coverset/tables/table_plan.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "coverset/base/error.h"
#include "coverset/base/random.h"
#include "coverset/calibration/clusters.h"
#include "coverset/calibration/threshold.h"
#include "coverset/learners/category_means.h"
#include "coverset/tables/copies.h"
#include "coverset/tables/counters.h"
#include "coverset/tables/new_labels.h"

namespace coverset {
namespace {

// `fill(row, cells)` writes a row's features and returns its target.
template <class Fill>
std::pair<Table, Column> tableOf(std::size_t rows, std::size_t columns, Fill fill) {
  Table raw(rows, columns);
  Column y(rows);
  for (std::size_t i = 0; i < rows; ++i) y[i] = fill(i, raw.row(i));
  return {raw, y};
}

std::set<double> valuesOf(const Table& raw, std::size_t column, Indices rows) {
  std::set<double> values;
  for (const std::int32_t row : rows) values.insert(raw.at(row, column));
  return values;
}

TEST(Clusters, EachCountsAsOnePoint) {
  Column scores(40, 0.5);
  RowIndices clusters(40, 0);
  for (int k = 1; k <= 9; ++k) {
    scores.push_back(k);
    clusters.push_back(k);
  }
  double threshold = 0;
  cellThresholds(scores, {}, {0.1}, {&threshold, 1}, clusters);
  EXPECT_EQ(threshold, 9);
  cellThresholds(scores, {}, {0.05}, {&threshold, 1}, clusters);
  EXPECT_EQ(threshold, kInfinity);
}

TEST(Clusters, SharesAddUpExactlyAtAnySize) {
  for (const std::size_t size : {1, 3, 17, 1009}) {
    double total = 0;
    for (const double share : clusterShares({}, RowIndices(size, 0))) total += share;
    EXPECT_EQ(total, kClusterWeight);
  }
}

TEST(Clusters, FoldsKeepThemWhole) {
  const RowIndices clusters = {0, 1, 2, 0, 3, 1, 2, 2};
  EXPECT_NO_THROW(requireWholeClusters(dealFolds(8, clusters, 3, 1), clusters));
  EXPECT_THROW(requireWholeClusters(dealFolds(8, {}, 8, 1), clusters), InputError);
}

TEST(TablePlan, IndependentRowsGetOnePlainSplit) {
  Random random(1);
  const auto [raw, y] = tableOf(824, 2, [&](std::size_t, Output x) {
    x[0] = random.uniform();
    x[1] = double(random.below(30));
    return x[0] + random.uniform();
  });
  const RowIndices categories = {0, 0};
  EXPECT_TRUE(findCounters({raw, categories, y}).empty());
  const TablePlan plan = planTable({raw, categories, y}, {});
  ASSERT_EQ(plan.lanes.size(), 1U);
  EXPECT_EQ(plan.lanes[0].heldOut.rows.size(), 209U);
  EXPECT_EQ(plan.branches[0].training.rows.size(), 615U);
}

TEST(TablePlan, NewSubjectsAreCalibratedOnWholeOnes) {
  Random random(2);
  const auto [raw, y] = tableOf(600, 3, [&](std::size_t i, Output x) {
    x[0] = std::floor(double(i) / 10);
    x[1] = random.uniform();
    x[2] = double(2 * i + 7);
    return random.uniform();
  });
  const RowIndices categories = {60, 0, 0};
  EXPECT_EQ(findCounters({raw, categories, y}), RowIndices{2});
  const TablePlan plan = planTable({raw, categories, y}, {});
  const double stranger[] = {-1, 0.5, 0};
  const Lane& lane = plan.lanes[plan.router.laneOf(stranger)];
  const Branch& branch = plan.branches[lane.branch];
  EXPECT_EQ(branch.blanked, RowIndices{0});
  EXPECT_EQ(
      valuesOf(raw, 0, lane.heldOut.rows).size() + valuesOf(raw, 0, branch.training.rows).size(),
      60U);
  EXPECT_EQ(plan.lanes[plan.router.laneOf(raw.row(0))].branch, 0);
}

TEST(TablePlan, BacktestsLookOnlyForward) {
  Random random(3);
  const auto [raw, y] = tableOf(1000, 1, [&](std::size_t, Output x) {
    x[0] = double(random.below(1 << 20));
    return random.uniform();
  });
  const RowIndices first = {0};
  const TablePlan plan = planTable({raw, first, y, false, first}, {});
  ASSERT_EQ(plan.branches[0].backtests.size(), 2U);
  for (const ForwardTrial& test : plan.branches[0].backtests) {
    EXPECT_LT(*valuesOf(raw, 0, test.past.rows).rbegin(), *valuesOf(raw, 0, test.soon).begin());
    EXPECT_NEAR(double(test.soon.size()), 250, 2);
  }
  const double times[] = {0, 0x1.01p20, 0x1.2p20, 0x1.6p20, 0x1p22};
  RowIndices lanes(5);
  std::vector<std::uint8_t> horizons(5);
  plan.router.route({times, 5, 1}, {}, lanes, horizons);
  EXPECT_EQ(horizons, (std::vector<std::uint8_t>{0, 1, 2, 3, 4}));
}

TEST(Copies, GoWhereFeaturesAlsoRepeatByNature) {
  const auto make = [](std::size_t rows, std::size_t distinct) {
    return tableOf(rows, 1, [=](std::size_t i, Output x) {
      x[0] = double(i % distinct % 7);
      return std::sin(double(i % distinct));
    });
  };
  const auto [copied, copiedY] = make(300, 100);
  EXPECT_EQ(rowsWithoutCopies(copied, copiedY, false, {}).size(), 100U);
  const auto [natural, naturalY] = make(300, 300);
  EXPECT_TRUE(rowsWithoutCopies(natural, naturalY, false, {}).empty());
}

TEST(CategoryMeans, ARowNeverSeesItsOwnTarget) {
  const Column codes = {0, 0, 1, 1, 2, NAN};
  const Column target = {1, 1, -1, -1, 5, 5};
  const Column crossFitted = crossFittedMeans(codes, 3, target, {});
  EXPECT_NEAR(crossFitted[0], 1, 0.01);
  EXPECT_EQ(crossFitted[4], 0);
  EXPECT_NEAR(categoryMeans(codes, 3, target)[2], 5, 0.01);
}

TEST(NewLabels, TakeTheirShareFromLabelsSeenOnce) {
  const Column labels = {0, 0, 0, 1, 1, 2, 3, 3};
  const RowIndices clusters = {0, 1, 2, 3, 4, 5, 6, 6};
  const NewLabels fitted = NewLabels::fit(labels, clusters, 4);
  EXPECT_EQ(fitted.rare, (RowIndices{2, 3}));
  EXPECT_DOUBLE_EQ(fitted.share, 3.5 / 9);
  double row[] = {1, 0, 0, 0};
  fitted.leaveRoom({row, 1, 4});
  EXPECT_DOUBLE_EQ(row[0], 1 / (1 + 3.5 / 18));
}

}  // namespace
}  // namespace coverset
