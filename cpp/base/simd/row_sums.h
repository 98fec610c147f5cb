// One pass over a matrix that says whether it is plainly a matrix of probabilities.
#pragma once

#include <span>

#include "coverset/base/simd/vector.h"

namespace coverset::simd {

// True only if every value is in [0, 1] and every row sums to at most the limit. A false answer
// (-0 gives one, as does a matrix under four rows) calls for a closer look.
template <class T>
bool rowsAreProbabilities(std::span<const T> values, std::size_t columns, T limit) {
  constexpr std::size_t kRows = 4;
  const std::size_t block = kRows * columns;
  if (columns == 0 || values.size() < block + kLanes<T>) return false;
  const std::size_t whole = columns - columns % kLanes<T>;
  Vector<T> lane{};
  for (std::size_t i = 0; i < kLanes<T>; ++i) lane[i] = i;
  // A row's last values are loaded with the next row's first, which this masks off.
  const Mask<T> tail = lane < static_cast<T>(columns - whole);

  // As unsigned integers, negative numbers and NaN are above 1.
  U32x4 highestBits{};
  Vector<T> highestSum{};
  const auto see = [&](Vector<T> lanes) {
    highestBits = max(highestBits, std::bit_cast<U32x4>(lanes));
    return lanes;
  };
  const auto addPairs = [](Vector<T> a, Vector<T> b) {
    if constexpr (kLanes<T> == 4) {
      return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
    } else {
      return __builtin_shufflevector(a, b, 0, 2) + __builtin_shufflevector(a, b, 1, 3);
    }
  };
  const auto scanBlock = [&](const T* first, auto loadTail) __attribute__((always_inline)) {
    std::array<Vector<T>, kRows> sums;
#pragma GCC unroll 4
    for (std::size_t r = 0; r < kRows; ++r) sums[r] = see(loadTail(first + r * columns + whole));
    for (std::size_t i = 0; i < whole; i += kLanes<T>) {
#pragma GCC unroll 4
      for (std::size_t r = 0; r < kRows; ++r) sums[r] += see(load(first + r * columns + i));
    }
    const Vector<T> a = addPairs(sums[0], sums[1]);
    const Vector<T> b = addPairs(sums[2], sums[3]);
    highestSum = max(highestSum, kLanes<T> == 4 ? addPairs(a, b) : max(a, b));
  };
  const auto maskedTail = [&](const T* at) { return keep(load(at), tail); };
  const auto exactTail = [&](const T* at) {
    return whole == columns ? Vector<T>{} : loadSome(at, columns - whole, T{0});
  };
  std::size_t start = 0;
  for (; start + block + kLanes<T> <= values.size(); start += block) {
    scanBlock(&values[start], maskedTail);
  }
  for (; start < values.size(); start += block) {
    scanBlock(&values[start + block < values.size() ? start : values.size() - block], exactTail);
  }

  // For doubles only the high word of each is in order, which lets through 1 + 2^-20.
  const auto one = std::bit_cast<U32x4>(splat(T{1}));
  for (std::size_t word = sizeof(T) / 4 - 1; word < 4; word += sizeof(T) / 4) {
    if (highestBits[word] > one[word]) return false;
  }
  return maskBits<T>(highestSum > limit) == 0;
}

}  // namespace coverset::simd
