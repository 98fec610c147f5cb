#include "coverset/joint/shape_learning.h"

#include <numeric>

#include "coverset/base/error.h"
#include "coverset/calibration/clusters.h"
#include "coverset/joint/joint_shape.h"

namespace coverset {
namespace {

constexpr std::size_t kMostSampledValues = 16'000'000;

struct SampleSize {
  std::size_t aside;
  std::size_t sampled;
};

SampleSize sampleSize(LearntShape shape, std::size_t rows, std::size_t targets) {
  const std::size_t most = kMostSampledValues / targets;
  const std::size_t aside = std::min({rows / 4, 250 * targets, most});
  if (rows > std::min(1000 * targets, most)) return {aside, aside};
  return {shape == LearntShape::kCovariance && rows >= 20 * targets ? aside : 0, rows};
}

}  // namespace

Names namesOf(LearntShape) {
  static constexpr std::array kNames{"scales", "covariance"};
  return kNames;
}

ShapeLearning::ShapeLearning(LearntShape shape, std::size_t rows, std::size_t targets,
                             Indices clusters, std::uint64_t seed)
    : shape_(shape), rows_(rows), targets_(targets) {
  requireTargetCount(targets);
  const auto [aside, sampled] = sampleSize(shape, rows, targets);
  if (given(clusters)) {
    requireLength("clusters", clusters.size(), rows);
    // A row's scale must owe nothing to its own cluster, so whole ones are set aside.
    Holdout parts = holdOutClusters(rows, clusters, clusterCount(rows, clusters) / 4, seed);
    aside_ = std::min(parts.heldOut.size(), sampled);
    sampled_.assign(parts.heldOut.data(), parts.heldOut.data() + aside_);
    kept_ = std::move(parts.kept);
    return;
  }
  std::vector<std::int32_t> order = shuffledRows(rows, seed);
  if (aside == 0) std::iota(order.begin(), order.end(), 0);
  aside_ = aside;
  sampled_.assign(order.data(), order.data() + sampled);
  kept_.assign(order.data() + aside, order.data() + rows);
}

Array<double> ShapeLearning::learn(Matrix<const double> predictions, Matrix<const double> y,
                                   double alpha) {
  requireLevel({alpha});
  requireMatrix("predictions", predictions, sampled_.size(), targets_);
  requireJointRows(predictions, y);
  const bool correlated = shape_ == LearntShape::kCovariance;
  Array<double> shape(correlated ? targets_ * targets_ : targets_);
  scores_ = Array<double>(sampled_.size() - aside_);
  (correlated ? fitEllipsoids : fitBoxes)({predictions, {y.data, y.rows, targets_}, aside_, alpha},
                                          shape, scores_);
  return shape;
}

void ShapeLearning::calibrate(Calibrated& method, Values scores, const Conditions& conditions,
                              Level level) const {
  if (needsScores()) requireLength("scores", scores.size(), rows_);
  Calibration::Scores sides(1);
  sides[0] = needsScores() ? pickRows(scores, kept_) : scores_;
  method.calibrateOn(
      Calibration(std::move(sides), Strata(rows_, conditions, {}).subset(kept_), level));
}

}  // namespace coverset
