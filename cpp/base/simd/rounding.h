// Arithmetic that rounds upward, for scores that are later turned back into bounds.
#pragma once

#include <limits>

#include "coverset/base/simd/vector.h"

namespace coverset::simd {

// The next double above, in the chosen lanes.
inline F64x2 stepUp(F64x2 x, Mask<double> chosen) {
  const auto negative = std::bit_cast<U64x2>(x < 0.0);
  const auto finite = x < loaded<std::numeric_limits<double>::infinity()>;
  // All ones is -1, so the bits go up by one above zero and down by one below it.
  const U64x2 step = std::bit_cast<U64x2>(chosen & finite);
  return std::bit_cast<F64x2>(std::bit_cast<U64x2>(x) + negative - (step ^ negative));
}

// The least double d >= a - b, so that b + d >= a in floating point too.
inline F64x2 subtractUp(F64x2 a, F64x2 b) {
  const F64x2 rounded = a - b;
  // Knuth's two-sum gives the rounding error exactly. It is NaN on overflow.
  const F64x2 taken = rounded - a;
  const F64x2 error = (a - (rounded - taken)) - (b + taken);
  return stepUp(rounded, ~(error <= 0.0));
}

// |a - b|, rounded in the same way.
inline F64x2 distanceUp(F64x2 a, F64x2 b) {
  const F64x2 high = max(a, b);
  const F64x2 low = min(a, b);
  const F64x2 rounded = high - low;
  // One of the two ways back is exact (Dekker 1971), and the other never raises a false alarm.
  const auto fellShort = (high - rounded > low) | (low + rounded < high);
  return std::bit_cast<F64x2>(std::bit_cast<U64x2>(rounded) - std::bit_cast<U64x2>(fellShort));
}

// A quotient q with q * scale >= a in floating point, for a positive scale.
inline F64x2 divideUp(F64x2 a, F64x2 scale) {
  const F64x2 rounded = a / scale;
  return stepUp(rounded, rounded * scale < a);
}

}  // namespace coverset::simd
