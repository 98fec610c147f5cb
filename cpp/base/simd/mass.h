// Sums of the probabilities above a pivot.
//
// Each probability is first rounded to a multiple of 2^-52. Sums of those below 2 are exact, so a
// mass is the same in any order of summation, and calibration and prediction may use different
// algorithms and still agree on every tie.
#pragma once

#include <span>

#include "coverset/base/simd/vector.h"

namespace coverset::simd {

inline double toMass(double probability) { return (probability + 1) - 1; }
inline F64x2 toMass(F64x2 probability) { return (probability + loaded<1.0>)-loaded<1.0>; }

inline F64x2 massOfLanes(F64x2 lanes) { return toMass(lanes); }
inline F64x2 massOfLanes(F32x4 lanes) { return toMass(widenLow(lanes)) + toMass(widenHigh(lanes)); }

template <class T>
[[gnu::noinline]] double totalMass(std::span<const T> row) {
  F64x2 mass{};
  forEachVector(row.data(), row.size(), T{0},
                [&](Vector<T> lanes, std::size_t) { mass += massOfLanes(lanes); });
  return sumOfLanes(mass);
}

// The probabilities that are strictly above some pivot.
struct Above {
  double mass = 0;
  double count = 0;
};

template <class T>
Above above(std::span<const T> row, T pivot) {
  F64x2 mass{};
  Mask<T> count{};
  forEachVector(row.data(), row.size(), pivot, [&](Vector<T> lanes, std::size_t) {
    const auto larger = lanes > pivot;
    mass += massOfLanes(keep(lanes, larger));
    count -= larger;
  });
  std::int32_t total = 0;
  for (std::size_t lane = 0; lane < kLanes<T>; ++lane) total += count[lane];
  return {sumOfLanes(mass), static_cast<double>(total)};
}

template <class T>
struct Partition {
  std::span<const T> larger;
  std::span<const T> smaller;
  double largerMass;
};

// Copies the values on each side of the pivot, and drops its equals. Each destination needs room
// for the row and one more vector, and either may be the row itself.
template <class T>
Partition<T> partition(std::span<const T> row, T pivot, T* larger, T* smaller) {
  F64x2 mass{};
  T* largerEnd = larger;
  T* smallerEnd = smaller;
  forEachVector(row.data(), row.size(), pivot, [&](Vector<T> lanes, std::size_t) {
    const auto isLarger = lanes > pivot;
    mass += massOfLanes(keep(lanes, isLarger));
    largerEnd = storePacked(largerEnd, lanes, maskBits<T>(isLarger));
    smallerEnd = storePacked(smallerEnd, lanes, maskBits<T>(lanes < pivot));
  });
  return {{larger, largerEnd}, {smaller, smallerEnd}, sumOfLanes(mass)};
}

inline constexpr std::size_t kShortRow = 16;

// Walks the distinct values of a row of at most kShortRow from the largest down, for as long as
// visit(value, above) returns true. `above` starts from what is given. Sets are mostly small, so
// this beats both a sort and a partition.
template <class T, class Visit>
[[gnu::always_inline]] inline void descend(std::span<const T> row, Above above, Visit visit) {
  const Vector<T> none = loaded<T{-1}>;
  std::array<Vector<T>, kShortRow / kLanes<T>> vectors;
  std::size_t used = 0;
  Vector<T> next = none;
  forEachVector(row.data(), row.size(), T{-1}, [&](Vector<T> lanes, std::size_t) {
    vectors[used++] = lanes;
    next = max(next, lanes);
  });
  for (Vector<T> value = largestLane(next); value[0] >= 0 && visit(T{value[0]}, above);
       value = largestLane(next)) {
    int ties = 0;
    next = none;
    for (std::size_t i = 0; i < used; ++i) {
      ties += std::popcount(maskBits<T>(vectors[i] == value));
      next = max(next, vectors[i] < value ? vectors[i] : none);
    }
    above = {above.mass + ties * toMass(double{value[0]}), above.count + ties};
  }
}

}  // namespace coverset::simd
