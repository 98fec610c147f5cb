// Halves the rows that an anomaly score is fitted and calibrated on. A calibration row with a copy
// among the training rows would look more normal than a new row does, so copies stay on one side.
// A row that is very frequent repeats by nature, as new rows will, and its copies go to both.
#pragma once

#include "coverset/calibration/clusters.h"

namespace coverset {

// The rows that are kept fit the score. With `clusters`, whole clusters are drawn instead.
Holdout halveForTraining(Matrix<const double> rows, Indices clusters, std::uint64_t seed);

// A number for each row that its copies share.
void rowKeys(Matrix<const double> rows, Output keys);

// Takes the rows' indices in random order, moves the training rows to the front, and counts them.
std::size_t splitForTraining(Values keys, std::span<std::int32_t> order);

}  // namespace coverset
