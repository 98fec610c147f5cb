#include "coverset/anomalies/nearest_neighbour.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "coverset/base/error.h"
#include "coverset/base/order.h"

namespace coverset {
namespace {

using simd::F32x4;

constexpr std::size_t kLeafRows = DistanceScreen::kBlockRows;
// Squares of standardised values must not overflow.
constexpr double kFarthest = 1e15;

std::size_t leavesFor(std::size_t rows) { return (rows + kLeafRows - 1) / kLeafRows; }

}  // namespace

struct NearestNeighbours::Search {
  std::vector<float> row;
  // How far the row is from the current cell along each column.
  std::vector<float> offsets;
  // The least squared distances so far, ascending, in whole vectors. `farthest` is the k-th.
  std::vector<float> nearest;
  float farthest = 0;
  DistanceScreen::Probe probe = {};
};

[[gnu::cold]] NearestNeighbours::NearestNeighbours(Matrix<const double> known, std::size_t k)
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

// Takes the distances of the leaf's rows that have a bit in `candidates`, and keeps the least.
[[gnu::flatten]] void NearestNeighbours::measure(Search& state, std::size_t firstRow,
                                                 std::uint32_t candidates) const {
  while (candidates != 0) {
    const unsigned first = std::countr_zero(candidates) & ~3U;
    candidates &= ~(15U << first);
    const float* four = &rows_[(firstRow + first) * columns_];
    F32x4 sums{};
    for (const float value : state.row) {
      const F32x4 difference = simd::load(four) - value;
      sums += difference * difference;
      four += 4;
    }
    for (unsigned near = simd::maskBits<float>(sums < state.farthest); near != 0;
         near &= near - 1) {
      // An insertion into the sorted list that has no branch to mispredict.
      const F32x4 distance = simd::splat(sums[std::countr_zero(near)]);
      F32x4 before{};
      for (float *at = state.nearest.data(), *end = at + k_; at < end; at += 4) {
        const F32x4 own = simd::load(at);
        const F32x4 shifted = __builtin_shufflevector(before, own, 3, 4, 5, 6);
        simd::store(at, simd::min(own, simd::max(shifted, distance)));
        before = own;
      }
    }
    state.farthest = state.nearest[k_ - 1];
  }
  screen_.narrow(state.probe, state.farthest);
}

// `gap` is the squared distance from the row to the cell of these leaves (Arya and Mount 1993).
void NearestNeighbours::search(Search& state, std::size_t firstLeaf, std::size_t leaves,
                               float gap) const {
  if (leaves == 1) {
    const std::size_t first = firstLeaf * kLeafRows;
    const std::uint32_t candidates = screen_.mayBeNear(state.probe, first);
    if (candidates != 0) measure(state, first, candidates);
    return;
  }
  const std::size_t half = leaves / 2;
  const Split split = splits_[firstLeaf + half];
  const float offset = state.row[split.column] - split.value;
  const bool right = offset >= 0;
  search(state, right ? firstLeaf + half : firstLeaf, right ? leaves - half : half, gap);
  const float before = state.offsets[split.column];
  gap += offset * offset - before * before;
  if (gap >= state.farthest) return;
  state.offsets[split.column] = offset;
  search(state, right ? firstLeaf : firstLeaf + half, right ? half : leaves - half, gap);
  state.offsets[split.column] = before;
}

void NearestNeighbours::scores(Matrix<const double> rows, Output out) const {
  requireFinite("features", rows);
  Search state{std::vector<float>(columns_), std::vector<float>(columns_), {}};
  for (std::size_t i = 0; i < rows.rows; ++i) {
    for (std::size_t column = 0; column < columns_; ++column) {
      state.row[column] = standardised(rows.row(i)[column], column);
    }
    state.nearest.assign(k_ + 3, kInfinity);
    state.farthest = kInfinity;
    screen_.aim(state.probe, state.row);
    search(state, 0, splits_.size(), 0);
    double total = 0;
    for (const double squared : std::span(state.nearest).first(k_)) total += std::sqrt(squared);
    out[i] = total / k_;
  }
}

}  // namespace coverset
