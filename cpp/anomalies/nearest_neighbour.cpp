#include "coverset/anomalies/nearest_neighbour.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "coverset/base/error.h"
#include "coverset/base/order.h"

namespace coverset {
namespace {

// Squares of standardised values must not overflow.
constexpr double kFarthest = 1e15;

}  // namespace

std::size_t NearestNeighbours::leavesFor(std::size_t rows) {
  return (rows + kLeafRows - 1) / kLeafRows;
}

NearestNeighbours::NearestNeighbours(Matrix<const double> known, std::size_t k)
    : k_(k),
      columns_(known.columns),
      centres_(columns_),
      deviations_(columns_),
      screen_(leavesFor(known.rows) * kLeafRows, columns_) {
  requireFinite("features", known);
  if (k < 1 || k > known.rows) refuse("neighbors", "must be from 1 to the training rows", k);
  for (std::size_t column = 0; column < columns_; ++column) {
    // Working from the first row, in units of the largest value, suits any magnitude.
    double unit = 0;
    for (std::size_t i = 0; i < known.rows; ++i)
      unit = std::max(unit, std::abs(known.row(i)[column]));
    if (unit == 0) unit = 1;
    centres_[column] = known.row(0)[column];
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < known.rows; ++i) {
      const double value = known.row(i)[column] / unit - centres_[column] / unit;
      sum += value;
      squares += value * value;
    }
    const double deviation = unit * std::sqrt((squares - sum * sum / known.rows) / known.rows);
    centres_[column] += unit * (sum / known.rows);
    // A constant column has no spread to go by, so its own size serves.
    deviations_[column] = deviation > 0 ? deviation : unit;
  }
  splits_.resize(leavesFor(known.rows));
  rows_.assign(splits_.size() * kLeafRows * columns_, kInfinity);
  std::vector<std::int32_t> order(known.rows);
  std::iota(order.begin(), order.end(), 0);
  build(known, order, 0);
}

float NearestNeighbours::standardised(double value, std::size_t column) const {
  return std::clamp((value - centres_[column]) / deviations_[column], -kFarthest, kFarthest);
}

void NearestNeighbours::build(Matrix<const double> known, std::span<std::int32_t> order,
                              std::size_t firstLeaf) {
  const auto value = [&](std::size_t i, std::size_t column) {
    return standardised(known.row(order[i])[column], column);
  };
  if (order.size() <= kLeafRows) {
    for (std::size_t i = 0, row = firstLeaf * kLeafRows; i < order.size(); ++i, ++row) {
      for (std::size_t column = 0; column < columns_; ++column) {
        const float own = value(i, column);
        rows_[(row / 4 * columns_ + column) * 4 + row % 4] = own;
        screen_.set(row, column, own);
      }
    }
    return;
  }
  // A sample of the rows is enough to find the column along which they are most spread out.
  const std::size_t stride = 1 + order.size() / 64;
  std::size_t widest = 0;
  double widestSpread = 0;
  for (std::size_t column = 0; column < columns_; ++column) {
    double spread = 0;
    for (std::size_t i = stride; i < order.size(); i += stride) {
      spread += std::abs(value(i, column) - value(order.size() - i, column));
    }
    if (spread > widestSpread) widest = column;
    widestSpread = std::max(widestSpread, spread);
  }
  std::vector<double> keys(order.size());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = value(i, widest);
  std::vector<std::int32_t> sorted = ascendingOrder(keys);
  for (std::int32_t& row : sorted) row = order[row];
  std::ranges::copy(sorted, order.begin());

  const std::size_t half = leavesFor(order.size()) / 2;
  splits_[firstLeaf + half] = {widest, value(half * kLeafRows, widest)};
  build(known, order.first(half * kLeafRows), firstLeaf);
  build(known, order.subspan(half * kLeafRows), firstLeaf + half);
}

}  // namespace coverset
