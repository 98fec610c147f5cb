// The inner loop of a matrix product, which covariances, Mahalanobis distances and the search for
// neighbours share.
//
// Eigen's blocked product took two to four times as long on each of them in WebAssembly, at twice
// the size. It also adds in an order that depends on a row's place in its batch, which would break
// ties between scores.
#pragma once

#include "coverset/base/simd/vector.h"

namespace coverset::simd {

using I32x4 = Mask<float>;

// Two neighbouring terms of a product of whole numbers.
using ShortPair = std::array<std::int16_t, 2>;

// One value on the left times a vector of them on the right.
[[gnu::always_inline]] inline F64x2 products(const double* left, const double* right) {
  return splat(*left) * load(right);
}

[[gnu::always_inline]] inline I32x4 products(const ShortPair* left, const ShortPair* right) {
#ifdef __wasm_simd128__
  return std::bit_cast<I32x4>(
      wasm_i32x4_dot_i16x8(wasm_v128_load32_splat(left), wasm_v128_load(right)));
#else
  const auto lane = [&](std::size_t i) {
    return (*left)[0] * right[i][0] + (*left)[1] * right[i][1];
  };
  return I32x4{lane(0), lane(1), lane(2), lane(3)};
#endif
}

inline F64x2 squareRoot(F64x2 lanes) {
#ifdef __wasm_simd128__
  return std::bit_cast<F64x2>(wasm_f64x2_sqrt(std::bit_cast<v128_t>(lanes)));
#else
  return F64x2{__builtin_sqrt(lanes[0]), __builtin_sqrt(lanes[1])};
#endif
}

// Calls visit(0) to visit(kCount - 1) without a loop, so that an array they index stays in
// registers at any level of optimisation.
template <std::size_t kCount, class Visit>
[[gnu::always_inline, gnu::flatten]] inline void unrolled(Visit visit) {
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kCount; ++i) visit(i);
}

// sums += left' right, for a tile of kRows rows of vectors. Each of the `depth` steps reads kRows
// values of `left` and a tile's width of `right`. Every lane adds its terms in the same order.
template <std::size_t kRows, class Sum, std::size_t kSums, class T>
[[gnu::always_inline]] inline void addProducts(std::array<Sum, kSums>& sums, const T* left,
                                               const T* right, std::size_t depth) {
  constexpr std::size_t kVectors = kSums / kRows;
  for (; depth > 0; --depth, left += kRows, right += kVectors * kLanes<T>) {
    unrolled<kSums>([&](std::size_t i) __attribute__((always_inline)) {
      sums[i] += products(left + i / kVectors, right + i % kVectors * kLanes<T>);
    });
  }
}

}  // namespace coverset::simd
