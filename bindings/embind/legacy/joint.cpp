#include "coverset/learners/mahalanobis.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

void factor(Matrix<const double> covariances, std::size_t d, bool shared, Matrix<double> out) {
  factorCovariances(shared ? "covariance" : "covariances", covariances, d, out);
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_joint) {
  expose<&factor>("factorCovariances");
  expose<&mahalanobisDistances>("mahalanobisDistances");
}

}  // namespace coverset::embind::legacy
