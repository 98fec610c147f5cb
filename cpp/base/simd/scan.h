// Single passes over a row or an array.
#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "coverset/base/random.h"
#include "coverset/base/simd/vector.h"
#include "coverset/base/views.h"

namespace coverset::simd {

// The index of the first value outside [low, high] or NaN, or the size if there is none.
template <class T>
std::size_t firstOutside(std::span<const T> values, T low, T high) {
  constexpr std::size_t kStep = 4 * kLanes<T>;
  const auto lows = splat(low);
  const auto highs = splat(high);
  const auto inside = [&](std::size_t i) {
    const auto lanes = load(values.data() + i);
    return (lanes >= lows) & (lanes <= highs);
  };
  std::size_t i = 0;
  for (; i + kStep <= values.size(); i += kStep) {
    const auto all =
        inside(i) & inside(i + kLanes<T>) & inside(i + 2 * kLanes<T>) & inside(i + 3 * kLanes<T>);
    if (maskBits<T>(~all) != 0) break;
  }
  while (i < values.size() && values[i] >= low && values[i] <= high) ++i;
  return i;
}

// Folds a row with an associative operation. Four chains hide the operation's latency.
template <class T, class Combine>
[[gnu::always_inline]] inline Vector<T> fold(std::span<const T> row, T identity, Combine combine) {
  constexpr std::size_t kStep = 4 * kLanes<T>;
  Vector<T> total = splat(identity);
  const T* next = row.data();
  std::size_t left = row.size();
  if (left >= 2 * kStep) {
    Vector<T> b = total;
    Vector<T> c = total;
    Vector<T> d = total;
    for (; left >= kStep; left -= kStep, next += kStep) {
      total = combine(total, load(next));
      b = combine(b, load(next + kLanes<T>));
      c = combine(c, load(next + 2 * kLanes<T>));
      d = combine(d, load(next + 3 * kLanes<T>));
    }
    total = combine(combine(total, b), combine(c, d));
  }
  forEachVector(next, left, identity,
                [&](auto lanes, std::size_t) { total = combine(total, lanes); });
  return total;
}

template <class T>
T sum(std::span<const T> row) {
  return sumOfLanes(fold(row, T{0}, [](auto a, auto b) { return a + b; }));
}

// -infinity for an empty row. Passes over NaN.
template <class T>
T largest(std::span<const T> row) {
  constexpr T kLeast = -std::numeric_limits<T>::infinity();
  return largestLane(fold(row, kLeast, [](auto a, auto b) { return max(a, b); }))[0];
}

// Whether no value is NaN or infinite: only then is every x - x zero.
inline bool allFinite(Values values) {
  U64x2 seen{};
  std::size_t i = 0;
  const auto flaws = [&](std::size_t k) {
    const F64x2 lanes = load(&values[i + k]);
    return std::bit_cast<U64x2>(lanes - lanes);  // NOLINT(misc-redundant-expression)
  };
  for (; i + 8 <= values.size(); i += 8) seen |= (flaws(0) | flaws(2)) | (flaws(4) | flaws(6));
  constexpr double kLargest = std::numeric_limits<double>::max();
  return (seen[0] | seen[1]) == 0 &&
         i + firstOutside(values.subspan(i), -kLargest, kLargest) == values.size();
}

struct Bracketed {
  std::size_t below;
  std::size_t within;
};

// Counts the values below a range, and copies out those within it, which should be few.
inline Bracketed keepWithin(Values values, Range range, double* kept) {
  const F64x2 low = splat(range.min);
  const F64x2 high = splat(range.max);
  Mask<double> belowLanes{};
  Bracketed found{0, 0};
  std::size_t i = 0;
  for (; i + 64 <= values.size(); i += 64) {
    const double* block = values.data() + i;
    std::uint64_t word = sixtyFourBits<double>([&](std::size_t k) __attribute__((always_inline)) {
      const F64x2 lanes = load(block + k);
      const auto below = lanes < low;
      belowLanes -= below;
      return (lanes <= high) ^ below;
    });
    for (; word != 0; word &= word - 1) kept[found.within++] = block[std::countr_zero(word)];
  }
  found.below = belowLanes[0] + belowLanes[1];
  for (const double value : values.subspan(i)) {
    found.below += value < range.min;
    if (value >= range.min && value <= range.max) kept[found.within++] = value;
  }
  return found;
}

// The two largest values of a row that is not negative, ties counted twice; 0 where there is none.
template <class T>
Range topTwo(std::span<const T> row) {
  Vector<T> first{};
  Vector<T> second{};
  forEachVector(row.data(), row.size(), T{0}, [&](Vector<T> lanes, std::size_t) {
    second = max(second, min(first, lanes));
    first = max(first, lanes);
  });
  const auto merge = [&](Vector<T> otherFirst, Vector<T> otherSecond) {
    second = max(max(second, otherSecond), min(first, otherFirst));
    first = max(first, otherFirst);
  };
  if constexpr (kLanes<T> == 4) {
    merge(__builtin_shufflevector(first, first, 2, 3, 0, 1),
          __builtin_shufflevector(second, second, 2, 3, 0, 1));
  }
  merge(splat(T{first[1]}), splat(T{second[1]}));
  return {second[0], first[0]};
}

// A hash of the row's values to 12 binary digits, so that a row hashes alike in either precision.
template <class T>
[[gnu::flatten]] std::uint64_t hashRow(std::span<const T> row, std::uint64_t seed) {
  U32x4 state{};
  U32x4 position{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344};
  // Each value is mixed on its own and then added, so no multiply waits for the one before.
  const auto add = [&](F32x4 lanes) {
    const U32x4 mixed = ((((std::bit_cast<U32x4>(lanes) + loaded<0x400U>) << 1) >> 12) ^ position) *
                        loaded<0x9e3779b1U>;
    state += (mixed ^ (mixed >> 15)) * loaded<0x85ebca6bU>;
    position += loaded<0x6a09e667U>;
  };
  const T* at = row.data();
  std::size_t left = row.size();
  for (; left >= 4; left -= 4, at += 4) {
    if constexpr (std::is_same_v<T, float>) {
      add(load(at));
    } else {
      add(__builtin_convertvector(__builtin_shufflevector(load(at), load(at + 2), 0, 1, 2, 3),
                                  F32x4));
    }
  }
  const auto single = [&](std::size_t k) { return k < left ? static_cast<float>(at[k]) : 0.0F; };
  if (left > 0) add(F32x4{single(0), single(1), single(2), 0});
  const auto halves = std::bit_cast<U64x2>(state);
  return mixBits(halves[0] + std::rotl(halves[1] * 0x9e3779b97f4a7c15ULL, 29) +
                 seed * 0xd1342543de82ef95ULL);
}

}  // namespace coverset::simd
