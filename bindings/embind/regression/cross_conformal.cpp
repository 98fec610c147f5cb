#include "coverset/regression/cross_conformal.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

void predict(const CrossConformal& method, Matrix<const double> predictions, double alpha,
             Output lower, Output upper, Flags empty) {
  method.predictInto(predictions, alpha, {lower, upper, empty});
}

}  // namespace

COVERSET_UNIT(regression_cross_conformal) {
  Class<CrossConformal, Saveable>("CrossConformal")
      .restorable()
      .factory<&CrossConformal::score>("score(predictions, y, range, out)")
      .factory<&CrossConformal::ofResiduals>(
          "ofResiduals(residuals, folds, clusters, alpha, range)")
      .method<&CrossConformal::folds>("folds")
      .method<&CrossConformal::points>("points")
      .method<&predict>("predict(predictions, alpha, lower, upper, empty)");
}

}  // namespace coverset::embind
