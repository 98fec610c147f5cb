#include <cmath>
#include <numbers>

#include "coverset/base/random.h"
#include "coverset/joint/boxes.h"
#include "coverset/joint/joint_boxes.h"
#include "coverset/joint/joint_density.h"
#include "coverset/joint/joint_ellipsoids.h"
#include "coverset/joint/joint_shape.h"
#include "coverset/joint/shape_learning.h"
#include "support.h"

namespace coverset::testing {
namespace {

using std::numbers::pi;

// With one calibration row, the threshold is that row's score.
constexpr Level kHalf{0.5};

Matrix<const double> pairs(const Doubles& values) { return {values.data(), values.size() / 2, 2}; }

// Correlated errors, the second about 100 times the first.
Doubles errors(std::size_t rows, std::uint64_t seed) {
  Random random(seed);
  Doubles values;
  for (std::size_t row = 0; row < rows; ++row) {
    const double shared = random.uniform() - 0.5;
    values.push_back(shared);
    values.push_back(100 * shared + 20 * (random.uniform() - 0.5));
  }
  return values;
}

template <class Sets>
double coverage(const Sets& sets, Matrix<const double> y) {
  double covered = 0;
  for (std::size_t row = 0; row < y.rows; ++row) covered += sets.contains(row, y.row(row));
  return covered / y.rows;
}

TEST(JointBoxes, BoundEveryTargetByTheLargestScaledError) {
  const Doubles zeros(2);
  const Doubles y{2, 30};
  const Doubles scales{1, 10};
  const Doubles centre{1, 1};
  const auto shared =
      throughJson(JointBoxes::calibrate({pairs(zeros)}, pairs(y), kHalf, {Doubles{1, 0, 0, 100}}));
  const auto own =
      throughJson(JointBoxes::calibrate({pairs(zeros), pairs(scales)}, pairs(y), kHalf));
  for (const Boxes& sets :
       {shared.predict({pairs(centre)}), own.predict({pairs(centre), pairs(scales)})}) {
    EXPECT_EQ(sets.lower, (Doubles{-2, -29}));
    EXPECT_EQ(sets.upper, (Doubles{4, 31}));
    EXPECT_EQ(sets.volumes(), Doubles{360});
    EXPECT_NEAR(sets.logVolumes()[0], std::log(360), 1e-12);
    EXPECT_TRUE(sets.contains(0, Doubles{4, -29}));
    EXPECT_FALSE(sets.contains(0, Doubles{4.5, 0}));
  }
}

TEST(JointBoxes, GiveEachDistributionTheSameCentralMass) {
  const Doubles zero{0};
  const Doubles one{1};
  const std::vector targets{Forecasts::laplace(zero, one), Forecasts::normal(zero, one)};
  const BoxRows rows{.distributions = targets};
  // A Laplace law has 0.95 within log 20.
  const auto model = throughJson(JointBoxes::calibrate(rows, pairs({std::log(20), 1}), kHalf));
  EXPECT_NEAR(model.threshold(), 0.95, 1e-12);
  EXPECT_NEAR(model.predict(rows).upper[1], 1.959963984540054, 1e-8);
  EXPECT_EQ(refusal([&] { return model.predict({.distributions = {targets.data(), 1}}); }),
            "distributions: must have a length that matches, got 1");
  EXPECT_EQ(refusal([&] { return model.predict({pairs(Doubles(2))}); }),
            "distributions: is missing, but calibration had it");
}

TEST(JointEllipsoids, HoldThePointsWithinTheCalibratedDistance) {
  const Doubles zeros(2);
  const Doubles y{6, 4};
  const Doubles covariance{4, 0, 0, 1};
  const EllipsoidRows withOwn{pairs(zeros), {covariance.data(), 1, 4}};
  const auto shared =
      throughJson(JointEllipsoids::calibrate({pairs(zeros)}, pairs(y), kHalf, {covariance}));
  const auto own = throughJson(JointEllipsoids::calibrate(withOwn, pairs(y), kHalf));
  for (const Ellipsoids& sets : {shared.predict({pairs(zeros)}), own.predict(withOwn)}) {
    EXPECT_EQ(sets.radii, Doubles{5});
    EXPECT_EQ(sets.factors, (Doubles{2, 0, 0, 1}));
    EXPECT_NEAR(sets.volumes()[0], 50 * pi, 1e-9);
    EXPECT_NEAR(sets.logVolumes()[0], std::log(50 * pi), 1e-12);
    EXPECT_TRUE(sets.contains(0, Doubles{-10, 0}));
    EXPECT_FALSE(sets.contains(0, Doubles{0, 5.1}));
    EXPECT_EQ(sets.outline(0, 4), (Doubles{10, 0, 0, 5, -10, 0, 0, -5}));
  }
  EXPECT_TRUE(shared.predict({pairs(zeros)}, {.alpha = 0.1}).outline(0).empty());
}

TEST(JointMethods, RefuseBadValuesAndShapes) {
  const Doubles zeros(4);
  const Doubles y{0, 0, 0, kInfinity};
  EXPECT_EQ(refusal([&] { return JointBoxes::calibrate({pairs(zeros)}, pairs(y)); }),
            "y, row 1, column 1: must be a finite number, got inf");
  EXPECT_EQ(refusal([&] { return JointEllipsoids::calibrate({pairs(zeros)}, {y.data(), 2, 1}); }),
            "y: must have columns that match the targets, got 1");
  EXPECT_EQ(refusal([] { return JointBoxes::withCovariance(Doubles{1, 2, 2, 1}, 2); }),
            "covariance, row 0, column 3: must be positive definite, got 1");
  EXPECT_EQ(refusal([] { return JointEllipsoids(2, Doubles{1}); }),
            "covariance: must have a length that matches, got 1");
  EXPECT_EQ(refusal([] { return JointEllipsoids(0); }),
            "targets: must number from 1 to 1000, got 0");
}

TEST(ShapeLearning, CoversWhetherOrNotRowsAreSetAside) {
  const Doubles fresh = errors(2000, 1);
  const Doubles origins(fresh.size());
  for (const std::size_t rows : {1000, 4000}) {
    const Doubles zeros(2 * rows);
    const Doubles y = errors(rows, 2);
    const auto boxes = JointBoxes::calibrate({pairs(zeros)}, pairs(y));
    const auto ellipsoids = JointEllipsoids::calibrate({pairs(zeros)}, pairs(y));
    EXPECT_EQ(boxes.calibration().size(), rows == 1000 ? 1000U : 3500U);
    EXPECT_EQ(ellipsoids.calibration().size(), rows == 1000 ? 750U : 3500U);
    const Boxes square = boxes.predict({pairs(origins)});
    const Ellipsoids round = ellipsoids.predict({pairs(origins)});
    EXPECT_NEAR(coverage(square, pairs(fresh)), 0.9, 0.04);
    EXPECT_NEAR(coverage(round, pairs(fresh)), 0.9, 0.04);
    EXPECT_NEAR(square.upper[1] / square.upper[0], 102, 5);
    EXPECT_LT(round.volumes()[0], square.volumes()[0] / 2);
  }
}

TEST(ShapeLearning, SetsAsideAQuarterOfTheClustersWhole) {
  Ints clusters;
  for (int row = 0; row < 40; ++row) clusters.push_back(row % 8);
  const ShapeLearning learning(LearntShape::kScales, 40, 2, clusters, 7);
  Ints sampledOfCluster(8);
  for (const std::int32_t row : learning.sampledRows()) ++sampledOfCluster[clusters[row]];
  std::ranges::sort(sampledOfCluster);
  EXPECT_EQ(sampledOfCluster, (Ints{0, 0, 0, 0, 0, 0, 5, 5}));
  const auto model = JointBoxes::calibrate({pairs(Doubles(80))}, pairs(errors(40, 3)), {}, {},
                                           {.clusters = clusters});
  EXPECT_EQ(model.calibration().size(), 30U);
}

TEST(JointDensity, DrawsTheDiscOfANormalLaw) {
  const auto normal = [](double x, double y, std::size_t) {
    return -(x * x + y * y) / 2 - std::log(2 * pi);
  };
  const auto model = throughJson(JointDensity::calibrate(Doubles{normal(2, 0, 0)}, kHalf));
  const Polygons sets = model.predict(1, normal, {{-5, 5}, {-5, 5}});
  EXPECT_NEAR(sets.outlines[0].area, 4 * pi, 0.05);
  EXPECT_TRUE(sets.contains(0, 0, 2, normal(0, 2, 0)));
  EXPECT_FALSE(sets.contains(0, 0, 2.01, normal(0, 2.01, 0)));

  const auto half = [&](double x, double y, std::size_t) { return normal(x, y, 0) - std::log(2); };
  const Polygons missed = model.predict(1, half, {{-5, 5}, {-5, 5}});
  EXPECT_EQ(missed.missed.rows, 1U);
  EXPECT_EQ(missed.outlines[0].area, kInfinity);
  EXPECT_TRUE(missed.contains(0, 50, 50, half(50, 50, 0)));
}

TEST(JointMethods, OpenWhatJavaScriptSaved) {
  expectToOpenReleasedSaves<JointBoxes>();
  expectToOpenReleasedSaves<JointEllipsoids>();
  expectToOpenReleasedSaves<JointDensity>();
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

}  // namespace
}  // namespace coverset::testing
