// The intervals of CrossConformal, selected without forming every sum.
#pragma once

#include "coverset/calibration/threshold.h"
#include "coverset/sets/band.h"

namespace coverset {

// As Bands, with a column for each fold's model.
struct FoldBands {
  Matrix<const double> lower;
  Matrix<const double> upper;
  Matrix<const double> scales = {};
};

// `residuals` has a cell for each fold. If they were ranked
// with clusters, each cluster counts as one residual. A row takes about
// folds * log(n)^2 steps, and no memory that grows with the number of rows.
void crossConformalIntervals(const RankedScores& residuals, const FoldBands& bands, double alpha,
                             Range range, const IntervalsOut& out);

}  // namespace coverset
