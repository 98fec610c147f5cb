#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "coverset/anomalies/training_split.h"
#include "coverset/base/error.h"
#include "coverset/classification/class_sets.h"
#include "coverset/joint/boxes.h"
#include "coverset/joint/joint_shape.h"
#include "coverset/sets/level_search.h"
#include "coverset/sets/plane_search.h"
#include "coverset/streams/tracker.h"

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
    search.grid().writePoints(xs, ys);
    for (std::size_t k = 0; k < xs.size(); ++k)
      xs[k] = -std::log((bell(xs[k], 0, 1) + bell(xs[k], 14, 1)) / 2 * bell(ys[k], 0, 1));
    search.answer(xs);
  }
  const double area = 4 * std::numbers::pi * (4 - std::log(4 * std::numbers::pi));
  EXPECT_NEAR(search.contours().area, area, area / 100);
  EXPECT_EQ(search.contours().rings.size(), 4U);
}

TEST(JointShape, ScalesLeaveOutARowsOwnError) {
  const Doubles zeros(6);
  const Doubles y{1, 30, 2, 0, 2, 40};
  const JointSample sample{{zeros.data(), 3, 2}, {y.data(), 3, 2}, 0, 0.25};
  Doubles scales(2);
  Doubles scores(3);
  fitBoxes(sample, scales, scores);
  EXPECT_DOUBLE_EQ(scales[0], std::sqrt(3));
  EXPECT_NEAR(scores[2], 40 / std::sqrt(300), 1e-9);
  Doubles covariance(4);
  fitEllipsoids(sample, covariance, scores);
  EXPECT_DOUBLE_EQ(covariance[3], 2500.0 / 3);
  EXPECT_NEAR(scores[2], std::sqrt(4 / (5.0 / 3) + 1600.0 / 300), 1e-9);
}

TEST(Boxes, OnlyAnUnboundedBoxHasAnInfiniteVolume) {
  const Doubles lower(12);
  const Doubles upper{1e200, 1e200, 1e-300, 1e200, 1e200, 1, 1, kInfinity, 1, 1e300, 1e300, 0};
  Doubles volumes(4);
  boxVolumes({lower.data(), 4, 3}, {upper.data(), 4, 3}, volumes);
  EXPECT_NEAR(volumes[0], 1e100, 1e88);
  EXPECT_EQ(Doubles(volumes.begin() + 1, volumes.end()),
            (Doubles{std::numeric_limits<double>::max(), kInfinity, 0}));
}

TEST(ClassScores, ApsKeepsTinyProbabilitiesApartAndSparesTheTop) {
  const Doubles row{1e-40, 1, 1e-20, 0};
  const ClassScore aps{ClassMethod::kAps, true};
  Doubles scores(4);
  classScores<double>(aps, {row.data(), 1, 4}, {scores.data(), 1, 4});
  EXPECT_EQ(publishedScore(aps, scores[1]), 0);
  EXPECT_LT(scores[2], scores[0]);
  EXPECT_LT(scores[0], scores[3]);
}

TEST(TrainingSplit, KeepsCopiesTogetherUnlessTheyAreFrequent) {
  // Ten pairs, each followed by two of a row that is half of the table.
  Doubles values(40, -1);
  for (int pair = 0; pair < 10; ++pair) values[4 * pair] = values[4 * pair + 1] = pair;
  std::swap(values[1], values[39]);
  Doubles keys(40);
  rowKeys({values.data(), 40, 1}, keys);
  std::vector<std::int32_t> order(40);
  std::iota(order.begin(), order.end(), 0);
  ASSERT_EQ(splitForTraining(keys, order), 20U);
  std::vector<int> inTraining(11);
  for (int i = 0; i < 20; ++i) ++inTraining[static_cast<int>(values[order[i]]) + 1];
  EXPECT_EQ(inTraining, (std::vector<int>{10, 2, 2, 2, 2, 2, 0, 0, 0, 0, 0}));
}

TEST(Tracker, RefusesAnotherTrackersStamp) {
  Tracker own({});
  Tracker other({});
  own.predictScore(Doubles{1});
  other.predictScore(Doubles{2});
  EXPECT_NO_THROW(own.requireStamp(1, own.stamp(1)));
  EXPECT_THROW(other.requireStamp(1, own.stamp(1)), InputError);
}

}  // namespace
}  // namespace coverset
