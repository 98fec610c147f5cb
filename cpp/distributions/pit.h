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

void pitScores(const Forecasts& forecasts, Values y, Side side, Range range, PitScale scale,
               Output scores);

// From the caller's own F(y) and, where F jumps, F(y-). `cdfBelow` may be empty. Values
// that were `single` floats score as the worst double that rounds to them.
void pitScoresOfCdf(Values cdf, Values cdfBelow, bool single, Side side, PitScale scale,
                    Output scores);

void pitIntervals(const Forecasts& forecasts, PerRow lowerThresholds, PerRow upperThresholds,
                  Range range, PitScale scale, const IntervalsOut& out);

// The levels at which to call the caller's own quantile function. They are nudged outward, or a
// step CDF would under-cover. A level of 0 or 1 means that the end is unbounded.
void pitLevels(PerRow lowerThresholds, PerRow upperThresholds, PitScale scale, Output lower,
               Output upper);

// The score on the published scale: 2 F - 1 for the upper side, and 1 - 2 F for the lower.
double publishedPit(double score, PitScale scale);

}  // namespace coverset
