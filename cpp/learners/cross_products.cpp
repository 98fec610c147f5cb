#include "coverset/learners/cross_products.h"

#include <algorithm>
#include <vector>

#include "coverset/base/simd/products.h"

namespace coverset {
namespace {

using simd::F64x2;

// Rows are copied a block at a time into panels of four columns, two of which give a tile of sums.
constexpr std::size_t kBlockRows = 128;
constexpr std::size_t kPanel = 4;
// The mean of every 13th row is within 4 deviations of the true one, in whatever order the rows
// come. Sums about it lose at most 4 bits when they are moved there, and it saves a pass. A prime
// step seldom falls in with a period of the data.
constexpr std::size_t kSampleStep = 13;

void centreOnSample(std::span<StridedColumn> columns, std::size_t rows) {
  for (StridedColumn& column : columns) column.centre = 0;
  double count = 0;
  for (std::size_t i = 0; i < rows; i += kSampleStep, ++count) {
    for (StridedColumn& column : columns)
      column.centre += column.data[i * column.stride] - column.data[0];
  }
  for (StridedColumn& column : columns) column.centre = column.data[0] + column.centre / count;
}

// Copies rows of two columns, less their centres, into half a panel. Returns their sums.
F64x2 pack(const StridedColumn& a, const StridedColumn& b, std::size_t first, std::size_t count,
           double* to) {
  const F64x2 centres{a.centre, b.centre};
  const std::size_t leftStride = a.stride;
  const std::size_t rightStride = b.stride;
  const double* left = a.data + first * leftStride;
  const double* right = b.data + first * rightStride;
  const bool adjacent = right == left + 1 && rightStride == leftStride;
  F64x2 total{};
  for (; count > 0; --count, left += leftStride, right += rightStride, to += kPanel) {
    const F64x2 values = (adjacent ? simd::load(left) : F64x2{*left, *right}) - centres;
    simd::store(to, values);
    total += values;
  }
  return total;
}

[[gnu::noinline]] void multiplyPanels(const double* left, const double* right, std::size_t count,
                                      double* tile) {
  std::array<F64x2, kPanel * kPanel / 2> sums{};
  simd::addProducts<kPanel>(sums, left, right, count);
  std::memcpy(tile, sums.data(), sizeof sums);
}

}  // namespace

void addCrossProducts(std::span<StridedColumn> columns, std::size_t rows, bool aboutMeans,
                      Matrix<double> sums) {
  if (rows == 0) return;
  if (aboutMeans) centreOnSample(columns, rows);
  const std::size_t size = columns.size();
  const std::size_t padded = (size + kPanel - 1) / kPanel * kPanel;
  const std::size_t blockRows = std::min(rows, kBlockRows);
  std::vector<double> panels(padded * (blockRows + 1));
  double* totals = &panels[padded * blockRows];
  for (std::size_t first = 0; first < rows; first += blockRows) {
    const std::size_t count = std::min(blockRows, rows - first);
    for (std::size_t j = 0; j < size; j += 2) {
      const F64x2 total = pack(columns[j], columns[std::min(j + 1, size - 1)], first, count,
                               &panels[(j - j % kPanel) * blockRows + j % kPanel]);
      simd::store(&totals[j], simd::load(&totals[j]) + total);
    }
    for (std::size_t top = 0; top < size; top += kPanel) {
      for (std::size_t left = 0; left <= top; left += kPanel) {
        std::array<double, kPanel * kPanel> tile;
        multiplyPanels(&panels[top * blockRows], &panels[left * blockRows], count, tile.data());
        for (std::size_t j = top; j < std::min(top + kPanel, size); ++j) {
          for (std::size_t k = left; k < std::min(left + kPanel, j + 1); ++k)
            sums.data[j * size + k] += tile[(j - top) * kPanel + k - left];
        }
      }
    }
  }
  for (std::size_t j = 0; aboutMeans && j < size; ++j) {
    const double shift = totals[j] / double(rows);
    columns[j].centre += shift;
    for (std::size_t k = 0; k <= j; ++k) sums.data[j * size + k] -= shift * totals[k];
  }
}

}  // namespace coverset
