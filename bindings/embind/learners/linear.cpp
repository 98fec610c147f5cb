#include "base/expose.h"
#include "coverset/learners/linear_regression.h"
#include "learners/results.h"

namespace coverset::embind {
namespace {

SoftmaxRegression fitSoftmax(FeatureRows features, Indices y, std::size_t classes, double penalty,
                             std::uint32_t degree) {
  return SoftmaxRegression::fit(features, y, Labels(classes), penalty, degree);
}

void probabilities(const SoftmaxRegression& model, FeatureRows features, Output out) {
  writeResults(model.probabilities(features).values, out);
}

}  // namespace

COVERSET_UNIT(learners_linear) {
  Class<LinearRegression, Saveable>("LinearRegression")
      .restorable()
      .factory<&LinearRegression::ridge>("ridge(features, y, penalty, degree)")
      .factory<&LinearRegression::quantile>("quantile(features, y, level, penalty, degree)")
      .method<&LinearRegression::predictInto>("predict(features, out)");
  Class<SoftmaxRegression, Saveable>("SoftmaxRegression")
      .restorable()
      .factory<&fitSoftmax>("fit(features, y, classes, penalty, degree)")
      .method<&probabilities>("probabilities(features, out)");
}

}  // namespace coverset::embind
