#include "coverset/calibration/basis_span.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace coverset {
namespace {

// What the earlier columns leave of a collinear one, as a share of its largest size: over all the
// rows, and in one new row.
constexpr double kCollinear = 1e-10;
constexpr double kInsideSpan = 1e-8;

using Pair = Eigen::Map<Eigen::Array2d>;
using ConstPair = Eigen::Map<const Eigen::Array2d>;

}  // namespace

// Rows are short, so these go by pairs: Eigen's loops over a dynamic length first seek alignment.
[[gnu::flatten]] double dotProduct(const double* a, const double* b, std::size_t count) {
  Eigen::Array2d sums(count % 2 == 1 ? a[0] * b[0] : 0, 0);
  for (std::size_t i = count % 2; i < count; i += 2) sums += ConstPair(a + i) * ConstPair(b + i);
  return sums[0] + sums[1];
}

[[gnu::flatten]] void addScaled(double* to, const double* from, double factor, std::size_t count) {
  if (count % 2 == 1) to[0] += factor * from[0];
  for (std::size_t i = count % 2; i < count; i += 2) Pair(to + i) += factor * ConstPair(from + i);
}

// Modified Gram-Schmidt. A Householder QR could not repeat its rounding on a new row.
BasisSpan::BasisSpan(Arena& arena, Matrix<const double> basis, Indices rows)
    : size_(rows.size()),
      width_(basis.columns + 1),
      rows_(arena.take<double>((size_ + 1) * width_)),
      steps_(arena.take<double>((width_ + 1) * width_)) {
  double* const end = &rows_[rows.size() * width_];
  double* const largest = &steps_[width_ * width_];
  for (std::size_t i = 0; i < rows.size(); ++i) {
    double* row = &rows_[i * width_];
    load(basis.row(rows[i]).data(), row);
    for (std::size_t k = 0; k < width_; ++k) largest[k] = std::max(largest[k], std::abs(row[k]));
  }
  for (std::size_t k = 0; k < width_; ++k) {
    double* step = &steps_[k * width_];
    for (const double* row = rows_; row < end; row += width_) {
      addScaled(step + k, row + k, row[k], width_ - k);
    }
    const double spread = std::sqrt(step[k] / rows.size());
    for (std::size_t later = k + 1; later < width_; ++later) step[later] /= step[k];
    step[k] = 0;
    if (!(spread > kCollinear * largest[k])) continue;
    step[k] = 1 / spread;
    for (double* row = rows_; row < end; row += width_) eliminate(row, k, rank_);
    ++rank_;
  }
}

void BasisSpan::load(const double* given, double* row) const {
  row[0] = 1;
  for (std::size_t k = 1; k < width_; ++k) row[k] = given[k - 1];
}

void BasisSpan::eliminate(double* row, std::size_t column, std::size_t coordinate) const {
  const double* step = &steps_[column * width_ + column];
  addScaled(row + column + 1, step + 1, -row[column], width_ - column - 1);
  row[coordinate] = row[column] * step[0];
}

const double* BasisSpan::place(const double* given) {
  double* row = &rows_[size_ * width_];
  load(given, row);
  for (std::size_t k = 0, coordinate = 0; k < width_; ++k) {
    if (steps_[k * width_ + k] > 0) {
      eliminate(row, k, coordinate++);
    } else if (!(std::abs(row[k]) <= kInsideSpan * steps_[width_ * width_ + k])) {
      return nullptr;
    }
  }
  return row;
}

}  // namespace coverset
