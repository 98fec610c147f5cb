// Thresholds and p-values from calibration scores. Higher scores are worse, and a set is every
// outcome whose score is at most the threshold.
//
// Scores may be divided into cells, each calibrated on its own: a cell is a Mondrian group, a
// class, or both. An empty list of cells puts every row in cell 0.
#pragma once

#include <vector>

#include "coverset/base/views.h"
#include "coverset/calibration/rank.h"
#include "coverset/calibration/ranked_cell.h"

namespace coverset {

// The score at the conformal rank, or infinity if there are too few. Of 1..99 at 0.1 it is 90.
// It refuses NaN. The other functions here are for Calibration, which has checked their scores.
double threshold(Values scores, Level level);

// How many rows each cell has, or with `clusters` how many of those.
void countCells(Indices cells, std::span<std::int32_t> counts, Indices clusters = {});

// The threshold of each cell. With `clusters` and a delta, one row stands for each cluster, because
// the Beta law needs exchangeable scores.
void cellThresholds(Values scores, Indices cells, Level level, Output thresholds,
                    Indices clusters = {});

// Each row's entry of a table with `out.columns` values a group. Unknown groups get the last one's.
void gatherRows(Values table, Indices groups, Matrix<double> out);

// Fills the arrays of a RankedScores, and returns its unit.
double rankScores(Values scores, Indices cells, Values weights, Output sorted,
                  std::span<std::int32_t> starts, Output tailWeights, Indices clusters = {});

void requireWeights(Values weights);

// In both functions, row i uses the cells from groups[i] * columns on, one a column, and
// weights[i] is the test point's own weight, or 1 without them.

// The least score at which the weight at or below it reaches 1 - alpha of the total, the test
// point's own weight included.
void weightedThresholds(const RankedScores& ranked, double alpha, Indices groups, Values weights,
                        Matrix<double> out);

// (1 + #{calibration scores >= s}) / (n + 1), or the same share of weight. An outcome is in the
// set exactly when this exceeds alpha. Unless `byColumn`, all of a row's scores use one cell,
// groups[i].
void pValues(const RankedScores& ranked, Matrix<const double> scores, bool byColumn, Indices groups,
             Values weights, Matrix<double> out);

}  // namespace coverset
