// The row-by-row Cholesky factorization, for regressions and for covariances.
//
// Eigen's LLT stops at the first pivot that is not positive, where a regression must drop that
// column and go on, and a covariance must be refused with its place. The caller gives the dot
// product, because a call to a compiled one slows many small matrices by half.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// Solves with the leading rows of a factor, in place.
template <class Dot>
[[gnu::always_inline]] inline void solveForward(Matrix<const double> lower, Output b, Dot dot) {
  for (std::size_t j = 0; j < b.size(); ++j) {
    const Values row = lower.row(j);
    b[j] = (b[j] - dot(row.first(j), b.first(j))) / row[j];
  }
}

// The rows of `lower` above `row` hold the factor. This turns the entries left of the diagonal into
// the factor's, and returns their sum of squares: the diagonal is the root of what that leaves of
// the matrix's own.
template <class Dot>
[[gnu::always_inline]] inline double factorRow(Matrix<double> lower, std::size_t row, Dot dot) {
  const Output entries = lower.row(row).first(row);
  solveForward(lower, entries, dot);
  return dot(entries, entries);
}

}  // namespace coverset
