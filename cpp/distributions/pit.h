// Distributional conformal prediction (Chernozhukov, Wuthrich and Zhu 2021). The published score is
//
//   max(0, 2 F(y-) - 1, 1 - 2 F(y)),
//
// which is |2 F(y) - 1| where F is continuous. That rounds to 1 beyond 8 standard deviations, so
// scores are kept on a scale with the same order that does not.
#pragma once

#include "coverset/distributions/distribution.h"
#include "coverset/sets/band.h"

namespace coverset {

enum class PitScale {
  // As in distributions/tails.h.
  kPosition,
  // Standard deviations of a normal law. Normal forecasts then need no special function at all.
  kDeviate,
};

// The caller's own F at each outcome.
struct CdfValues {
  Values cdf;
  // F(y-), if F jumps.
  Values cdfBelow = {};
  // Values that were floats score as the worst double that rounds to them.
  bool single = false;
};

void pitScores(const Forecasts& forecasts, Values y, Side side, Range range, PitScale scale,
               Output scores);

void pitScores(const CdfValues& values, Side side, PitScale scale, Output scores);

// Returns the number of empty intervals.
std::size_t pitIntervals(const Forecasts& forecasts, PerRow lowerThresholds, PerRow upperThresholds,
                         Range range, PitScale scale, const IntervalsOut& out);

// The levels at which to call the caller's own quantile function. They are nudged outward, or a
// step CDF would under-cover. An end that is unbounded is written as its infinity.
void pitLevels(PerRow lowerThresholds, PerRow upperThresholds, PitScale scale, Output lower,
               Output upper);

// Puts scores on the published scale: 2 F - 1 for the upper side, and 1 - 2 F for the lower.
void publishPit(Output scores, PitScale scale);

}  // namespace coverset
