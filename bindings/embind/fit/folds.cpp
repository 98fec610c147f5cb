#include "base/expose.h"
#include "coverset/calibration/clusters.h"

namespace coverset::embind {
namespace {

std::vector<std::int32_t> deal(std::size_t rows, Indices clusters, std::size_t folds, double seed) {
  return dealFolds(rows, clusters, folds, std::int64_t(seed));
}

}  // namespace

COVERSET_UNIT(fit_folds) { expose<&deal>("dealFolds(rows, clusters, folds, seed)"); }

}  // namespace coverset::embind
