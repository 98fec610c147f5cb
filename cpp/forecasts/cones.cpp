#include "coverset/forecasts/cones.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"

namespace coverset {

Names namesOf(Sum) {
  static constexpr std::array kNames{"none", "steps", "series", "both"};
  return kNames;
}

void requireOutcomes(Matrix<const double> y, Range range) {
  for (std::size_t at = 0; at < y.rows * y.columns; ++at) {
    const double value = y.data[at];
    if (std::isinf(value) || value < range.min || value > range.max) {
      refuse("y",
             std::isinf(value) ? "must be a finite number" : "must lie inside the range option",
             value, at / y.columns, y.columns > 1 ? at % y.columns : kNowhere);
    }
  }
}

void accumulate(Output values) {
  for (std::size_t i = 1; i < values.size(); ++i) values[i] += values[i - 1];
}

void measureCones(Values lower, Values upper, Matrix<const double> y, Matrix<double> steps,
                  Matrix<double> paths) {
  requireLength("y", y.flat().size(), lower.size());
  requireOutcomes(y, {});
  std::ranges::fill(steps.flat(), 0);
  for (std::size_t row = 0, at = 0; row < y.rows; ++row) {
    const Output path = paths.row(row);
    path[0] = 1;
    path[1] = 0;
    for (std::size_t step = 0; step < y.columns; ++step, ++at) {
      const double width = upper[at] - lower[at];
      path[1] += width / y.columns;
      if (std::isnan(y.data[at])) continue;
      const bool covered = lower[at] <= y.data[at] && y.data[at] <= upper[at];
      if (!covered) path[0] = 0;
      const Output totals = steps.row(step);
      totals[0] += 1;
      totals[1] += covered;
      totals[2] += width;
    }
  }
  for (std::size_t step = 0; step < steps.rows; ++step) {
    const Output totals = steps.row(step);
    totals[1] /= totals[0];
    totals[2] /= totals[0];
  }
}

}  // namespace coverset
