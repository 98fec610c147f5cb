// CV+ and jackknife+ (Barber et al. 2021). Row i was left out of the model f(i), with residual
// R(i). A test point's interval runs from the k-th largest of f(i)(x) - R(i) to the k-th smallest
// of f(i)(x) + R(i), with k the conformal rank. Coverage is usually near 1 - alpha, and the promise
// is about 1 - 2 alpha.
//
// Residuals 1, 2, 3, 4 in folds 0, 0, 1, 1, with fold predictions 10 and 20, give [8, 24] at
// alpha 0.2.
#pragma once

#include "coverset/calibration/threshold.h"
#include "coverset/sets/band.h"

namespace coverset {

// `residuals` has a cell for each fold, and `predictions` a column for each. If they were ranked
// with clusters, each cluster counts as one residual. A row takes about
// folds * log(n)^2 steps, and no memory that grows with the number of rows.
void crossConformalIntervals(const RankedScores& residuals, Matrix<const double> predictions,
                             double alpha, Range range, const IntervalsOut& out);

}  // namespace coverset
