// Forecasts of several steps ahead, with an interval at each step.
#pragma once

#include <vector>

#include "coverset/sets/sides.h"

namespace coverset {

inline constexpr std::size_t kMostSteps = 10'000;
inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

// What is bounded: each outcome, the running total over steps, the total over series, or the
// running total of that.
enum class Sum { kNone, kSteps, kSeries, kBoth };
Names namesOf(Sum);

struct ConeOptions {
  double alpha = 0.1;
  // With a sum, the range is that of the sums.
  BandShape shape = {};
  // Whether alpha is the chance of a miss anywhere on the path, and not at each step.
  bool joint = false;
  Sum sum = Sum::kNone;

  [[nodiscard]] bool sumsSteps() const { return sum == Sum::kSteps || sum == Sum::kBoth; }
  [[nodiscard]] bool sumsSeries() const { return sum >= Sum::kSeries; }
};

// Rows end to end, with a value for each step. Ends are included.
struct Cones {
  std::vector<double> center;
  std::vector<double> lower;
  std::vector<double> upper;
  // How many rows have too few errors behind them, and so the whole range at some step.
  std::int32_t unbounded = 0;
  // How many have a bound past the largest error, because their backtests overlap too much.
  std::int32_t extended = 0;
};

// Refuses an outcome that is neither missing (NaN) nor finite and inside the range.
void requireOutcomes(Matrix<const double> y, Range range);

// Replaces each value with the running total.
void accumulate(Output values);

// Measures cones against outcomes, and skips those that are missing. `steps` has a row for each
// step: the count of outcomes, the share covered and the mean width. `paths` has a row for each
// cone: 1 if it holds all its outcomes, and its mean width.
void measureCones(Values lower, Values upper, Matrix<const double> y, Matrix<double> steps,
                  Matrix<double> paths);

}  // namespace coverset
