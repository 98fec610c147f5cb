#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "coverset/base/simd/vector.h"

// Kernels that try sixteen tree splits at once, one for each byte of a row of binned features.
namespace coverset::simd {

using U8x16 [[gnu::vector_size(16)]] = std::uint8_t;
using U16x8 [[gnu::vector_size(16)]] = std::uint16_t;

constexpr unsigned kSplitLanes = 16;

// A training row: the byte offset of its bins, and its target.
struct SplitSample {
  std::uint32_t offset;
  float target;
};

// One float for each of the sixteen bytes. Byte `b` is `part[b % 4][b / 4]`, an order that shifts
// produce without any shuffle.
struct LaneFloats {
  F32x4 part[4] = {};
  float operator[](unsigned byte) const { return part[byte % 4][byte / 4]; }
};

inline U8x16 loadBytes(const std::uint8_t* from) {
  U8x16 bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

struct BinRange {
  U8x16 lowest;
  U8x16 highest;
};

inline BinRange binRange(const std::uint8_t* bins, std::span<const SplitSample> samples) {
  BinRange range{~U8x16{}, U8x16{}};
  for (const SplitSample& sample : samples) {
    const U8x16 row = loadBytes(bins + sample.offset);
    range.lowest = row < range.lowest ? row : range.lowest;
    range.highest = row > range.highest ? row : range.highest;
  }
  return range;
}

// Maps random bytes to cuts in [lowest, highest), or to `lowest` where the two are equal.
inline U8x16 cutsWithin(const BinRange& range, U8x16 random) {
  const auto width = U16x8(range.highest - range.lowest);
  const auto draw = U16x8(random);
  const U16x8 even = ((width & 0xFF) * (draw & 0xFF)) >> 8;
  const U16x8 odd = ((width >> 8) * (draw >> 8)) & 0xFF00;
  return range.lowest + U8x16(even | odd);
}

struct LeftSums {
  LaneFloats count;
  LaneFloats sum;
};

// For each byte: how many samples lie at or below its cut, and their sum of `target - center`.
inline LeftSums sumLeft(const std::uint8_t* bins, std::span<const SplitSample> samples, U8x16 cuts,
                        float center) {
  Mask<float> count[4] = {};
  LeftSums left;
  for (const SplitSample& sample : samples) {
    const auto below = U32x4(loadBytes(bins + sample.offset) <= cuts);
    const auto target = Mask<float>(splat(sample.target - center));
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) {
      const Mask<float> mask = Mask<float>(below << (24 - 8 * k)) >> 31;
      count[k] -= mask;
      left.sum.part[k] += F32x4(mask & target);
    }
  }
  for (int k = 0; k < 4; ++k) left.count.part[k] = __builtin_convertvector(count[k], F32x4);
  return left;
}

// Adds (sum - count * share)^2: the squared surplus of the left side over its fair share.
inline void addSquaredSurplus(LaneFloats& total, const LaneFloats& sum, const LaneFloats& count,
                              float share) {
  for (int k = 0; k < 4; ++k) {
    const F32x4 surplus = sum.part[k] - count.part[k] * share;
    total.part[k] += surplus * surplus;
  }
}

// surplus / (left * right), which is proportional to the fall in squared error; -1 where a side
// has fewer than `leafSize` samples.
inline LaneFloats splitGains(const LaneFloats& surplus, const LaneFloats& count, float total,
                             float leafSize) {
  LaneFloats gains;
  for (int k = 0; k < 4; ++k) {
    const F32x4 left = count.part[k];
    const F32x4 right = total - left;
    const auto allowed = (left >= leafSize) & (right >= leafSize);
    gains.part[k] = allowed ? surplus.part[k] / (left * right) : splat(-1.0F);
  }
  return gains;
}

}  // namespace coverset::simd
