#include "coverset/joint/shape_learning.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

void calibrate(const ShapeLearning& learning, Calibrated& method, Values scores, Indices groups,
               std::size_t groupCount, Values weights, Indices clusters, Matrix<const double> basis,
               double alpha, double delta) {
  learning.calibrate(method, scores,
                     {{Codes(groups), Labels(groupCount)}, weights, clusters, basis},
                     {alpha, delta});
}

}  // namespace

COVERSET_UNIT(joint_shape_learning) {
  COVERSET_USES(calibration_calibrated);
  exposeEnum<LearntShape>("LearntShape");
  emscripten::constant("mostTargets", kMostTargets);
  expose<&requireJointRows>("requireJointRows(predictions, y)");
  Class<ShapeLearning>("ShapeLearning")
      .factory<&make<ShapeLearning, LearntShape, std::size_t, std::size_t, Indices, std::uint64_t>>(
          "create(shape, rows, targets, clusters, seed)")
      .method<&ShapeLearning::sampledRows>("sampledRows")
      .method<&ShapeLearning::learn>("learn(predictions, y, alpha)")
      .method<&ShapeLearning::needsScores>("needsScores")
      .method<&calibrate>(
          "calibrate(method, scores, groups, groupCount, weights, clusters, basis, alpha, delta)");
}

}  // namespace coverset::embind
