// 128-bit vectors on the compiler's vector extension: SIMD128 in WebAssembly, SSE or NEON natively.
// Only the operations that the extension cannot spell have a WebAssembly form of their own.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

namespace coverset::simd {

using F32x4 [[gnu::vector_size(16)]] = float;
using F64x2 [[gnu::vector_size(16)]] = double;
using U32x4 [[gnu::vector_size(16)]] = std::uint32_t;
using U64x2 [[gnu::vector_size(16)]] = std::uint64_t;

template <class T>
using Vector = std::conditional_t<std::is_same_v<T, float>, F32x4, F64x2>;
// What a comparison gives: all ones or all zeros in each lane.
template <class T>
using Mask = decltype(Vector<T>{} < Vector<T>{});
template <class T>
inline constexpr std::size_t kLanes = 16 / sizeof(T);

inline F32x4 splat(float value) { return F32x4{value, value, value, value}; }
inline F64x2 splat(double value) { return F64x2{value, value}; }

// A constant for a hot loop. It is not const, so it is read from memory: V8 would otherwise rebuild
// the literal from two integers on every pass.
template <auto kValue>
inline constinit auto loaded = [] {
  if constexpr (std::is_same_v<decltype(kValue), double>)
    return F64x2{kValue, kValue};
  else if constexpr (std::is_same_v<decltype(kValue), float>)
    return F32x4{kValue, kValue, kValue, kValue};
  else
    return U32x4{kValue, kValue, kValue, kValue};
}();

template <class T>
Vector<T> load(const T* from) {
  Vector<T> lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

template <class T>
void store(T* to, Vector<T> lanes) {
  std::memcpy(to, &lanes, sizeof lanes);
}

// Loads 1 <= count < kLanes values, and fills the other lanes.
inline F32x4 loadSome(const float* from, std::size_t count, float fill) {
  return F32x4{from[0], count > 1 ? from[1] : fill, count > 2 ? from[2] : fill, fill};
}
inline F64x2 loadSome(const double* from, std::size_t /*count*/, double fill) {
  return F64x2{from[0], fill};
}

// Calls visit(lanes, count) over the values. Only the last call has count < kLanes.
template <class T, class Visit>
[[gnu::always_inline]] inline void forEachVector(const T* values, std::size_t size, T fill,
                                                 Visit visit) {
  std::size_t i = 0;
  for (; i + kLanes<T> <= size; i += kLanes<T>) visit(load(values + i), kLanes<T>);
  if (i < size) visit(loadSome(values + i, size - i, fill), size - i);
}

// The lanes where the mask is set, and 0 elsewhere.
template <class V, class M>
V keep(V lanes, M mask) {
  return std::bit_cast<V>(std::bit_cast<M>(lanes) & mask);
}

// Both return `a` when either is NaN, which is one instruction on every target.
template <class V>
V min(V a, V b) {
  return b < a ? b : a;
}
template <class V>
V max(V a, V b) {
  return a < b ? b : a;
}

inline float sumOfLanes(F32x4 v) {
  const F32x4 halves = v + __builtin_shufflevector(v, v, 2, 3, 0, 1);
  return halves[0] + halves[1];
}
inline double sumOfLanes(F64x2 v) { return v[0] + v[1]; }

// The largest lane, in every lane.
inline F64x2 largestLane(F64x2 v) { return max(v, __builtin_shufflevector(v, v, 1, 0)); }
inline F32x4 largestLane(F32x4 v) {
  const F32x4 halves = max(v, __builtin_shufflevector(v, v, 2, 3, 0, 1));
  return max(halves, __builtin_shufflevector(halves, halves, 1, 0, 3, 2));
}

// Bit i is set where lane i of the mask is.
template <class T>
unsigned maskBits(Mask<T> mask) {
#ifdef __wasm_simd128__
  const auto lanes = std::bit_cast<v128_t>(mask);
  return sizeof(T) == 4 ? wasm_i32x4_bitmask(lanes) : wasm_i64x2_bitmask(lanes);
#else
  unsigned bits = 0;
  for (std::size_t lane = 0; lane < kLanes<T>; ++lane) bits |= (mask[lane] & 1U) << lane;
  return bits;
#endif
}

// maskBits over sixteen values, where maskAt(k) gives the mask of those from k on.
template <class T, class MaskAt>
[[gnu::always_inline]] inline unsigned sixteenBits(MaskAt maskAt) {
#ifdef __wasm_simd128__
  const auto four = [&](std::size_t k) __attribute__((always_inline)) {
    if constexpr (sizeof(T) == 4) return std::bit_cast<v128_t>(maskAt(k));
    return wasm_i16x8_narrow_i32x4(std::bit_cast<v128_t>(maskAt(k)),
                                   std::bit_cast<v128_t>(maskAt(k + 2)));
  };
  return wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(four(0), four(4)),
                                                    wasm_i16x8_narrow_i32x4(four(8), four(12))));
#else
  unsigned bits = 0;
  for (std::size_t k = 0; k < 16; k += kLanes<T>) bits |= maskBits<T>(maskAt(k)) << k;
  return bits;
#endif
}

template <class T, class MaskAt>
[[gnu::always_inline]] inline std::uint64_t sixtyFourBits(MaskAt maskAt) {
  std::uint64_t word = 0;
  for (std::size_t first = 0; first < 64; first += 16) {
    const auto from = [&](std::size_t k)
                          __attribute__((always_inline)) { return maskAt(first + k); };
    word |= std::uint64_t{sixteenBits<T>(from)} << first;
  }
  return word;
}

inline F64x2 widenLow(F32x4 v) {
#ifdef __wasm_simd128__
  return std::bit_cast<F64x2>(wasm_f64x2_promote_low_f32x4(std::bit_cast<v128_t>(v)));
#else
  return F64x2{v[0], v[1]};
#endif
}
inline F64x2 widenHigh(F32x4 v) { return widenLow(__builtin_shufflevector(v, v, 2, 3, 2, 3)); }

// For each choice of lanes, the byte shuffle that moves them to the front.
template <class T>
alignas(16) inline constexpr auto kPackings = [] {
  std::array<std::array<std::uint8_t, 16>, (1U << kLanes<T>)> table{};
  for (std::size_t bits = 0; bits < table.size(); ++bits) {
    std::size_t next = 0;
    for (std::size_t byte = 0; byte < 16; ++byte) {
      if ((bits >> (byte / sizeof(T))) & 1U) table[bits][next++] = byte;
    }
  }
  return table;
}();

// Stores the chosen lanes side by side and returns their end. Writes a whole vector, without a
// branch, so the destination needs that much room.
template <class T>
T* storePacked(T* to, Vector<T> lanes, unsigned bits) {
#ifdef __wasm_simd128__
  const v128_t order = wasm_v128_load(kPackings<T>[bits].data());
  wasm_v128_store(to, wasm_i8x16_swizzle(std::bit_cast<v128_t>(lanes), order));
#else
  for (std::size_t lane = 0; lane < kLanes<T>; ++lane) {
    to[lane] = lanes[kPackings<T>[bits][lane * sizeof(T)] / sizeof(T)];
  }
#endif
  return to + std::popcount(bits);
}

}  // namespace coverset::simd
