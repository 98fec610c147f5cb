// The sums of products of every two columns, as in a covariance or a least-squares fit.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// Values that lie `stride` apart, and what to subtract from each.
struct StridedColumn {
  const double* data = nullptr;
  std::size_t stride = 1;
  double centre = 0;
};

// Adds to the lower triangle of `sums`, which has a row and a column for each of the columns. The
// columns (1, 2) and (3, 4), about 0, give 5, 11 and 25.
//
// With `aboutMeans`, each centre becomes its column's mean. That of a constant column is exact, and
// so its sums are 0.
void addCrossProducts(std::span<StridedColumn> columns, std::size_t rows, bool aboutMeans,
                      Matrix<double> sums);

}  // namespace coverset
