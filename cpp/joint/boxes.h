// Boxes over several targets. A row's score is the largest of its targets' scores, so one
// threshold bounds them all at once.
#pragma once

#include "coverset/sets/band.h"

namespace coverset {

// Copies one column of a matrix out, or in.
void takeColumn(Matrix<const double> matrix, std::size_t column, Output values);
void putColumn(Values values, std::size_t column, Matrix<double> matrix);

// Raises each row's score to the target's, where that is larger.
void keepLargest(Values targetScores, Output scores);

// With many targets a volume leaves the range of a double. It then stops at the range's end, so
// that only an unbounded set has an infinite volume, and only a flat one has none.
void volumesFromLogs(Values logs, Output volumes);

void boxLogVolumes(Matrix<const double> lower, Matrix<const double> upper, Output logs);
void boxVolumes(Matrix<const double> lower, Matrix<const double> upper, Output volumes);

void boxesContain(Matrix<const double> lower, Matrix<const double> upper, Matrix<const double> y,
                  Flags contained);

}  // namespace coverset
