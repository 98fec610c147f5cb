// Rules out far rows with 16-bit arithmetic, which takes a third of the time of their distances.
//
// Each value is cut to a range and rounded to a grid. The cut brings no two values further apart,
// and the rounding moves each by at most half a step. So rows at a distance r are at most
// r + sqrt(columns) steps apart on the grid, where their squared distance is computed exactly. A
// row that is further than that cannot be within r, whatever the values are.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "coverset/base/simd/products.h"

namespace coverset {

class DistanceScreen {
 public:
  static constexpr std::size_t kBlockRows = 32;

  // A row to measure from.
  struct Probe {
    // Its place on the grid, times -2.
    std::vector<simd::ShortPair> pairs;
    std::int32_t square = 0;
    // The most that |other|^2 - 2 other . row can be, for another row that is near enough.
    std::int32_t limit = 0;
  };

  // For values in standard deviations. `rows` is a multiple of kBlockRows.
  DistanceScreen(std::size_t rows, std::size_t columns)
      : depth_((columns + 1) / 2),
        // No squared distance on the grid overflows.
        steps_(std::floor(std::sqrt(INT32_MAX / (8.0 * depth_))) / kReach),
        // A sum of squares in single precision can fall short by a rounding for each term.
        stretch_(steps_ * (1 + (columns + 2) * 0x1p-24)),
        slack_(std::sqrt(double(columns)) + 1),
        pairs_(rows * depth_),
        squares_(rows) {}

  // Once for each value.
  void set(std::size_t row, std::size_t column, float value) {
    const std::int32_t place = onGrid(value);
    const std::size_t lane = row % kBlockRows;
    pairs_[(row - lane) * depth_ + column / 2 * kBlockRows + lane][column % 2] =
        std::int16_t(place);
    squares_[row] += place * place;
  }

  // Every row is then near enough.
  void aim(Probe& probe, std::span<const float> row) const {
    probe.pairs.resize(depth_);
    probe.square = 0;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::int32_t place = onGrid(row[column]);
      probe.pairs[column / 2][column % 2] = std::int16_t(-2 * place);
      probe.square += place * place;
    }
    probe.limit = INT32_MAX;
  }

  // Only rows whose squared distance, summed in single precision, is below this are near enough.
  void narrow(Probe& probe, float squared) const {
    const double steps = stretch_ * std::sqrt(squared) + slack_;
    probe.limit = std::int32_t(std::min<double>(steps * steps, INT32_MAX)) - probe.square;
  }

  // A bit for each row of the block from `first` on, set unless the row is surely too far.
  [[nodiscard, gnu::always_inline]] std::uint32_t mayBeNear(const Probe& probe,
                                                            std::size_t first) const {
    std::array<simd::I32x4, kBlockRows / 4> sums;
    std::memcpy(sums.data(), &squares_[first], sizeof sums);
    simd::addProducts<1>(sums, probe.pairs.data(), &pairs_[first * depth_], depth_);
    const simd::I32x4 limit = simd::I32x4{} + probe.limit;
    const auto tooFar = [&](std::size_t from) __attribute__((always_inline)) {
      return simd::sixteenBits<float>([&](std::size_t row) __attribute__((always_inline)) {
               return sums[(from + row) / 4] > limit;
             })
             << from;
    };
    return ~(tooFar(0) | tooFar(16));
  }

 private:
  // Few values lie further out than this, and a wider range would make the grid coarser.
  static constexpr double kReach = 16;

  [[nodiscard]] std::int32_t onGrid(double value) const {
    return std::int32_t(std::nearbyint(std::clamp(value, -kReach, kReach) * steps_));
  }

  std::size_t depth_;
  // In one standard deviation.
  double steps_;
  double stretch_;
  double slack_;
  // Block after block, each a pair of columns after a pair.
  std::vector<simd::ShortPair> pairs_;
  std::vector<std::int32_t> squares_;
};

}  // namespace coverset
