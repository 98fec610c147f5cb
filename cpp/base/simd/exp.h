// The exponential of arguments at or below 0, which is all that a softmax or a density needs.
#pragma once

#include <span>

#include "coverset/base/simd/scan.h"

namespace coverset::simd {

// Relative error under 3e-7. Gives 0 below -87, where floats stop being normal.
[[gnu::always_inline]] inline F32x4 expNegative(F32x4 x) {
  // Adding this rounds to a whole number, and leaves it plus the exponent bias in the low bits.
  const F32x4 rounder = loaded<0x1.8p23F + 127>;
  const F32x4 clamped = max(x, loaded<-87.0F>);
  const F32x4 shifted = clamped * loaded<1.44269504F> + rounder;
  const F32x4 power = shifted - rounder;
  const F32x4 r = clamped - power * loaded<0.693359375F> + power * loaded<2.12194440e-4F>;
  const F32x4 r2 = r * r;
  const F32x4 high = (loaded<1.0F / 24> + r * loaded<1.0F / 120>)+r2 * loaded<1.0F / 720>;
  const F32x4 series = loaded<1.0F> + (r + r2 * ((loaded<0.5F> + r * loaded<1.0F / 6>)+r2 * high));
  return keep(series * std::bit_cast<F32x4>(std::bit_cast<U32x4>(shifted) << 23), x == clamped);
}

// Relative error under 5e-16. Gives 0 below -708.
[[gnu::always_inline]] inline F64x2 expNegative(F64x2 x) {
  const F64x2 rounder = loaded<0x1.8p52 + 1023>;
  const F64x2 clamped = max(x, loaded<-708.0>);
  const F64x2 shifted = clamped * loaded<1.4426950408889634> + rounder;
  const F64x2 power = shifted - rounder;
  const F64x2 r =
      clamped - power * loaded<0x1.62e42fee00000p-1> - power * loaded<0x1.a39ef35793c76p-33>;
  const F64x2 r2 = r * r;
  const F64x2 r4 = r2 * r2;
  const F64x2 low =
      (loaded<0.5> + r * loaded<1.0 / 6>)+r2 * (loaded<1.0 / 24> + r * loaded<1.0 / 120>);
  const F64x2 middle = (loaded<1.0 / 720> + r * loaded<1.0 / 5040>)+r2 *
                       (loaded<1.0 / 40320> + r * loaded<1.0 / 362880>);
  const F64x2 high =
      (loaded<1.0 / 3628800> + r * loaded<1.0 / 39916800>)+r2 * loaded<1.0 / 479001600>;
  const F64x2 series = loaded<1.0> + (r + r2 * (low + r4 * (middle + r4 * high)));
  return keep(series * std::bit_cast<F64x2>(std::bit_cast<U64x2>(shifted) << 52), x == clamped);
}

// Writes exp(logit - top) for each logit, and returns the sum. `out` may be the logits.
template <class T>
[[gnu::always_inline]] inline T exponentiate(std::span<const T> logits, T top, std::span<T> out) {
  Vector<T> total{};
  T* next = out.data();
  forEachVector(logits.data(), logits.size(), -std::numeric_limits<T>::infinity(),
                [&](Vector<T> lanes, std::size_t count) __attribute__((always_inline)) {
                  const Vector<T> weights = expNegative(lanes - top);
                  total += weights;
                  if (count == kLanes<T>) {
                    store(next, weights);
                  } else {
                    for (std::size_t lane = 0; lane < count; ++lane) next[lane] = weights[lane];
                  }
                  next += count;
                });
  return sumOfLanes(total);
}

}  // namespace coverset::simd
