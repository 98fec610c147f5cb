// The intervals of CrossConformal, selected without forming every sum.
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
