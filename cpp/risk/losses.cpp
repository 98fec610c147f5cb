#include "coverset/risk/losses.h"

#include <algorithm>

#include "coverset/base/error.h"
#include "coverset/base/simd/scan.h"
#include "coverset/calibration/clusters.h"

namespace coverset {
namespace {

// A loss that is computed as a ratio can wobble in its last digits.
constexpr double kLossRounding = 1e-12;

}  // namespace

void addLosses(Matrix<const double> losses, double bound, Output totals, Values shares) {
  const double slack = kLossRounding * bound;
  for (std::size_t i = 0; i < losses.rows; ++i) {
    const Values row = losses.row(i);
    if (const std::size_t j = simd::firstOutside(row, 0.0, bound + slack); j < row.size()) {
      refuse("losses", "must be between 0 and bound", row[j], i, j);
    }
    for (std::size_t j = 1; j < row.size(); ++j) {
      if (row[j] > row[j - 1] + slack)
        refuse("losses", "must not rise from one lambda to the next (put the safest lambda last)",
               row[j], i, j);
    }
    const double weight = shares.empty() ? 1 : shares[i] / kClusterWeight;
    for (std::size_t j = 0; j < row.size(); ++j) totals[j] += weight * row[j];
  }
}

std::size_t firstControlled(Values totals, double n, double bound, double alpha) {
  if (!(alpha > 0 && alpha < bound)) refuse("alpha", "must be above 0 and below bound", alpha);
  // One division, so that a risk of exactly the typed decimal rounds to the same double as alpha.
  return std::ranges::find_if(totals,
                              [&](double total) { return (total + bound) / (n + 1) <= alpha; }) -
         totals.begin();
}

}  // namespace coverset
