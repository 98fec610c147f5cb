// Boxes over several targets. A row's score is the largest of its targets' scores, so one
// threshold bounds them all at once.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// A box for each row, ends included.
struct Boxes {
  [[nodiscard]] std::size_t size() const { return lower.size() / targets; }
  [[nodiscard]] bool contains(std::size_t row, Values y) const;
  [[nodiscard]] std::vector<double> volumes() const;
  // Many targets cannot take these out of a double's range.
  [[nodiscard]] std::vector<double> logVolumes() const;

  std::size_t targets = 1;
  // Rows end to end, with a value for each target.
  std::vector<double> lower;
  std::vector<double> upper;
};

// Refuses a scale that is not finite and above 0.
void requireScales(Matrix<const double> scales);

// Each row's largest |y - prediction| / scale, rounded up as in sets/band.h. `scales` has a row for
// each row, or one that all share.
void largestScaledErrors(Matrix<const double> predictions, Matrix<const double> scales,
                         Matrix<const double> y, Output scores);

// The bounds prediction ± threshold * scale, which cross if the threshold is negative.
void boundsAround(Matrix<const double> predictions, Matrix<const double> scales, PerRow thresholds,
                  Matrix<double> lower, Matrix<double> upper);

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
