// Seeded randomness that is the same on every platform, which <random>'s distributions are not.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace coverset {

// The SplitMix64 finalizer (Steele, Lea and Flood 2014).
inline std::uint64_t mixBits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31);
}

// A hash of the values, in which 0 and -0 are alike, and so are all NaNs.
inline std::uint64_t hashValues(std::span<const double> values, std::uint64_t bits = 1) {
  for (const double value : values)
    bits = mixBits(bits + (std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value + 0.0)));
  return bits;
}

// Uniform on (0, 1), ends excluded.
inline double uniformFromBits(std::uint64_t bits) {
  return (static_cast<double>(static_cast<std::int64_t>(bits >> 12)) + 0.5) * 0x1p-52;
}

struct Random {
  std::uint64_t state;

  explicit Random(std::uint64_t seed) : state(mixBits(seed)) {}

  std::uint64_t bits() { return mixBits(state += 0x9e3779b97f4a7c15ULL); }
  double uniform() { return uniformFromBits(bits()); }
  // In [0, count), for a count below 2^32.
  std::size_t below(std::size_t count) { return ((bits() >> 32) * count) >> 32; }

  template <class T>
  void shuffle(std::span<T> items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }
};

}  // namespace coverset
