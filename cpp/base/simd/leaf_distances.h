// Squared distances from one point to a block of points at once.
#pragma once

#include <array>

#include "coverset/base/simd/vector.h"

namespace coverset::simd {

inline constexpr std::size_t kLeafRows = 32;

// `leaf` holds kLeafRows points, a column after a column. Writes their squared distances from the
// point, and returns a bit for each that is below `limit`.
inline std::uint32_t leafDistances(const float* leaf, const float* point, std::size_t columns,
                                   float limit, float* distances) {
  std::array<F32x4, kLeafRows / 4> sums{};
  for (std::size_t column = 0; column < columns; ++column, leaf += kLeafRows) {
    const F32x4 x = splat(point[column]);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const F32x4 difference = load(leaf + 4 * i) - x;
      sums[i] += difference * difference;
    }
  }
  std::uint32_t near = 0;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    store(distances + 4 * i, sums[i]);
    near |= maskBits<float>(sums[i] < splat(limit)) << (4 * i);
  }
  return near;
}

}  // namespace coverset::simd
