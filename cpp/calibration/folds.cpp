#include "coverset/calibration/folds.h"

#include <numeric>

#include "coverset/base/error.h"
#include "coverset/calibration/clusters.h"

namespace coverset {

Array<std::int32_t> foldsOrOwn(std::size_t rows, Indices folds, Indices clusters) {
  if (given(folds) || given(clusters)) return Array<std::int32_t>(given(folds) ? folds : clusters);
  Array<std::int32_t> own(rows);
  std::iota(own.begin(), own.end(), 0);
  return own;
}

std::size_t foldCount(std::size_t rows, Indices folds, Indices clusters) {
  requireLength("folds", folds.size(), rows);
  requireIndices("folds", folds, rows);
  requireWholeClusters(folds, clusters);
  std::int32_t last = 0;
  for (const std::int32_t fold : folds) last = std::max(last, fold);
  return last + 1;
}

}  // namespace coverset
