// The search of the tree that nearest_neighbour.cpp builds.
#include <cmath>

#include "coverset/anomalies/nearest_neighbour.h"
#include "coverset/base/error.h"

namespace coverset {

struct NearestNeighbours::Search {
  std::vector<float> row;
  // How far the row is from the current cell along each column.
  std::vector<float> offsets;
  // The least squared distances so far, ascending, in whole vectors. `farthest` is the k-th.
  std::vector<float> nearest;
  float farthest = 0;
  DistanceScreen::Probe probe = {};
  // The leaves that this row has looked through, and those that the tree has ruled out.
  std::size_t scanned = 0;
  std::size_t spared = 0;
};

// Takes the distances of the leaf's rows that have a bit in `candidates`, and keeps the least.
[[gnu::flatten, gnu::noinline]] void NearestNeighbours::measure(Search& state, std::size_t firstRow,
                                                                std::uint32_t candidates) const {
  while (candidates != 0) {
    const unsigned first = std::countr_zero(candidates) & ~3U;
    candidates &= ~(15U << first);
    const float* four = &rows_[(firstRow + first) * columns_];
    simd::F32x4 sums{};
    for (const float value : state.row) {
      const simd::F32x4 difference = simd::load(four) - value;
      sums += difference * difference;
      four += 4;
    }
    for (unsigned near = simd::maskBits<float>(sums < state.farthest); near != 0;
         near &= near - 1) {
      // An insertion into the sorted list that has no branch to mispredict.
      const simd::F32x4 distance = simd::splat(sums[std::countr_zero(near)]);
      simd::F32x4 before{};
      for (float *at = state.nearest.data(), *end = at + k_; at < end; at += 4) {
        const simd::F32x4 own = simd::load(at);
        const simd::F32x4 shifted = __builtin_shufflevector(before, own, 3, 4, 5, 6);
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
  // Where the tree has ruled out little so far, as with many columns, it costs more than it saves.
  if (leaves == 1 || (2 * leaves <= state.scanned && 4 * state.spared <= state.scanned)) {
    state.scanned += leaves;
    for (std::size_t first = firstLeaf * kLeafRows; leaves-- > 0; first += kLeafRows) {
      const std::uint32_t candidates = screen_.mayBeNear(state.probe, first);
      if (candidates != 0) measure(state, first, candidates);
    }
    return;
  }
  const std::size_t half = leaves / 2;
  const Split split = splits_[firstLeaf + half];
  const float offset = state.row[split.column] - split.value;
  const bool right = offset >= 0;
  search(state, right ? firstLeaf + half : firstLeaf, right ? leaves - half : half, gap);
  const float before = state.offsets[split.column];
  gap += offset * offset - before * before;
  const std::size_t others = right ? half : leaves - half;
  if (gap >= state.farthest) {
    state.spared += others;
    return;
  }
  state.offsets[split.column] = offset;
  search(state, right ? firstLeaf : firstLeaf + half, others, gap);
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
    state.scanned = state.spared = 0;
    screen_.aim(state.probe, state.row);
    search(state, 0, splits_.size(), 0);
    double total = 0;
    for (const double squared : std::span(state.nearest).first(k_)) total += std::sqrt(squared);
    out[i] = total / k_;
  }
}

}  // namespace coverset
