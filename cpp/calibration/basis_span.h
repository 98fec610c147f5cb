// The rows of a basis, with a constant column, in orthonormal coordinates of the space that they
// span. Collinear columns drop out, and the units of a column stop mattering.
#pragma once

#include "coverset/base/views.h"
#include "coverset/calibration/arena.h"

namespace coverset {

double dotProduct(const double* a, const double* b, std::size_t count);
// to += factor * from.
void addScaled(double* to, const double* from, double factor, std::size_t count);

class BasisSpan {
 public:
  // Of only these rows of the basis.
  BasisSpan(Arena& arena, Matrix<const double> basis, Indices rows);

  [[nodiscard]] std::size_t size() const { return size_; }
  // How many coordinates a row has.
  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] const double* row(std::size_t index) const { return &rows_[index * width_]; }

  // The coordinates of a new row, which last until the next call, or null if it is outside the
  // span. A copy of one of the rows gets that row's very bits.
  const double* place(const double* given);

 private:
  void load(const double* given, double* row) const;
  void eliminate(double* row, std::size_t column, std::size_t coordinate) const;

  std::size_t size_;
  std::size_t width_;
  std::size_t rank_ = 0;
  // One more row is for `place`.
  double* rows_;
  // Row k has column k's scale on the diagonal, or 0 if it dropped out, and then its share in each
  // later column. One more row has each column's largest size.
  double* steps_;
};

}  // namespace coverset
