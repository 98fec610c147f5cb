// The exponential of arguments at or below 0, which is all that a softmax or a density needs.
#pragma once

#include <span>

#include "coverset/base/simd/scan.h"

namespace coverset::simd {

// exp(x) is `scale`, a power of two or 0, times exp(rest), where the rest is small.
template <class V>
struct Reduced {
  V rest;
  V scale;
};

[[gnu::always_inline]] inline Reduced<F32x4> reduce(F32x4 x) {
  // Adding this rounds to a whole number, and leaves it plus the exponent bias in the low bits.
  const F32x4 rounder = loaded<0x1.8p23F + 127>;
  const F32x4 clamped = max(loaded<-87.0F>, x);
  const F32x4 shifted = clamped * loaded<1.44269504F> + rounder;
  const F32x4 power = shifted - rounder;
  return {clamped - power * loaded<0.693359375F> + power * loaded<2.12194440e-4F>,
          keep(std::bit_cast<F32x4>(std::bit_cast<U32x4>(shifted) << 23), x == clamped)};
}

[[gnu::always_inline]] inline Reduced<F64x2> reduce(F64x2 x) {
  const F64x2 rounder = loaded<0x1.8p52 + 1023>;
  const F64x2 clamped = max(loaded<-708.0>, x);
  const F64x2 shifted = clamped * loaded<1.4426950408889634> + rounder;
  const F64x2 power = shifted - rounder;
  return {clamped - power * loaded<0x1.62e42fee00000p-1> - power * loaded<0x1.a39ef35793c76p-33>,
          keep(std::bit_cast<F64x2>(std::bit_cast<U64x2>(shifted) << 52), x == clamped)};
}

[[gnu::always_inline]] inline F32x4 expSeries(F32x4 r) {
  const F32x4 r2 = r * r;
  const F32x4 high = (loaded<1.0F / 24> + r * loaded<1.0F / 120>)+r2 * loaded<1.0F / 720>;
  return loaded<1.0F> + (r + r2 * ((loaded<0.5F> + r * loaded<1.0F / 6>)+r2 * high));
}

[[gnu::always_inline]] inline F64x2 expSeries(F64x2 r) {
  const F64x2 r2 = r * r;
  const F64x2 r4 = r2 * r2;
  const F64x2 low =
      (loaded<0.5> + r * loaded<1.0 / 6>)+r2 * (loaded<1.0 / 24> + r * loaded<1.0 / 120>);
  const F64x2 middle = (loaded<1.0 / 720> + r * loaded<1.0 / 5040>)+r2 *
                       (loaded<1.0 / 40320> + r * loaded<1.0 / 362880>);
  const F64x2 high =
      (loaded<1.0 / 3628800> + r * loaded<1.0 / 39916800>)+r2 * loaded<1.0 / 479001600>;
  return loaded<1.0> + (r + r2 * (low + r4 * (middle + r4 * high)));
}

// For floats the relative error is under 3e-7, and below -87, where they stop being normal, it
// gives 0. For doubles these are 5e-16 and -708.
template <class V>
[[gnu::always_inline]] inline V expNegative(V x) {
  const auto [rest, scale] = reduce(x);
  return expSeries(rest) * scale;
}

// Writes exp(logit - top) for each logit, and returns the sum. `out` may be the logits.
template <class T>
[[gnu::always_inline]] inline T exponentiate(std::span<const T> logits, T top, std::span<T> out) {
  // One exponential is too long a chain for the processor to overlap many, so a block takes each
  // half in a loop of its own.
  std::array<Reduced<Vector<T>>, 32> block;
  Vector<T> total{};
  for (std::size_t first = 0; first < logits.size(); first += block.size() * kLanes<T>) {
    const std::size_t count = std::min(block.size() * kLanes<T>, logits.size() - first);
    auto* next = block.data();
    forEachVector(&logits[first], count, -std::numeric_limits<T>::infinity(),
                  [&](Vector<T> lanes, std::size_t)
                      __attribute__((always_inline)) { *next++ = reduce(lanes - top); });
    next = block.data();
    for (std::size_t k = 0; k < count; k += kLanes<T>, ++next) {
      const Vector<T> weights = expSeries(next->rest) * next->scale;
      total += weights;
      if (k + kLanes<T> <= count) {
        store(&out[first + k], weights);
      } else {
        for (std::size_t lane = 0; k + lane < count; ++lane) out[first + k + lane] = weights[lane];
      }
    }
  }
  return sumOfLanes(total);
}

}  // namespace coverset::simd
