#pragma once

#include <algorithm>
#include <cmath>

#include "coverset/base/views.h"
#include "coverset/calibration/rank.h"

namespace coverset {

// How many of a table's rows to hold out for calibration: a quarter, or less of a large table,
// where more rows help the model more than they steady the threshold. The count moves to the
// nearest n whose (n + 1) alpha is whole, so that no coverage is wasted on rounding the rank. It
// rises to what the level needs while that leaves a quarter for training. 824 rows give 209 at 0.1.
inline std::size_t calibrationRowCount(std::size_t rows, Level level) {
  requireLevel(level);
  const double total = rows;
  const double usual = std::min(total / 4, 500 + total / 10);
  const double exact = std::ceil(std::round((usual + 1) * level.alpha) / level.alpha - 1e-9) - 1;
  const double wanted = std::max(exact, pointsNeeded(level));
  return std::size_t(wanted <= 0.75 * total ? wanted : usual);
}

// The share of rows to hold out so that groups of these sizes are likely to have the rows that a
// threshold needs. It is at most a half, and a group that a half would hardly serve is passed over.
// At alpha 0.1, a group of 60 rows asks for 0.3.
inline double shareForGroups(Indices sizes, double needed) {
  double share = 0;
  for (const double size : sizes) {
    if (size >= 2 * needed) share = std::max(share, std::min(0.5, 2 * needed / size));
  }
  return share;
}

}  // namespace coverset
