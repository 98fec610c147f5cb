#include "coverset/regression/cross_conformal.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

void score(Values lower, Values upper, Values y, Range range, Output out) {
  CrossConformal::score({lower, upper}, y, range, out);
}

void predict(const CrossConformal& method, Matrix<const double> lows, Matrix<const double> highs,
             double alpha, Output lower, Output upper, Flags empty) {
  method.predictBands({lows, highs}, alpha, {lower, upper, empty});
}

}  // namespace

COVERSET_UNIT(regression_cross_conformal) {
  Class<CrossConformal, Saveable>("CrossConformal")
      .restorable()
      .factory<&score>("score(lower, upper, y, range, out)")
      .factory<&CrossConformal::ofResiduals>(
          "ofResiduals(residuals, folds, clusters, alpha, range)")
      .method<&CrossConformal::folds>("folds")
      .method<&CrossConformal::points>("points")
      .method<&predict>("predict(lows, highs, alpha, lower, upper, empty)");
}

}  // namespace coverset::embind
