// The distributions of a PredictiveSystem. The ranked scores are signed, scaled residuals, and each
// row's distribution is theirs, moved to its prediction and stretched by its scale. `groups` and
// `weights` may be empty.
#pragma once

#include "coverset/calibration/threshold.h"
#include "coverset/sets/band.h"

namespace coverset {

// (#{r < s} + tau (#{r = s} + 1)) / (n + 1) for the residual s of each y; 0 or 1 outside the range.
// Among residuals 1, 2, 3 at tau 0.5, s = 2.5 gives 0.625.
void predictiveCdf(const RankedScores& ranked, const Bands& rows, Values y, Indices groups,
                   Values weights, double tau, Range range, Output out);

// For each ranked score, the integral of F^2 up to it and of (1 - F)^2 from it, in two columns.
void crpsIntegrals(const RankedScores& ranked, Matrix<double> integrals);

// The continuous ranked probability score of each y, in O(log n) a row. It is infinite for a group
// that has no residuals.
void predictiveCrps(const RankedScores& ranked, Matrix<const double> integrals, const Bands& rows,
                    Values y, Indices groups, Range range, Output out);

}  // namespace coverset
