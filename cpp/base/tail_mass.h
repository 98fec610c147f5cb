// Scores that add up probabilities from the top would round to 1 on a very sure model, and keep
// every outcome. They are held as the mass that is left, negated, which is the same score less 1.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace coverset {

// Below this, what is left of 1 may be no more than the rounding of the row's sum.
inline constexpr double kTailMass = 0x1p-16;

// Sums cannot see a probability below 2^-53. This share of it, added to them, ranks such outcomes.
inline constexpr double kTailTieBreak = 0x1p-53;

// What `taken` leaves of 1, or in the tail, of the row's own total().
template <class Total>
[[gnu::always_inline]] inline double massLeft(double taken, Total total) {
  const double left = 1 - taken;
  return left >= kTailMass ? left : std::min(total() - taken, kTailMass);
}

// How far a sum of probabilities may move when they come in another precision or form.
inline constexpr double kMassRounding = 1e-6;

// The same for a mass that is left, whose rounding shrinks with it. `share` is how much of an
// outcome's own probability it holds at most, as a float loses the smallest ones altogether.
inline double tailRounding(double score, double share) {
  return kMassRounding * std::min(std::abs(score) / kTailMass, 1.0) +
         share * std::numeric_limits<float>::min();
}

}  // namespace coverset
