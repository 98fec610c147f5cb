#include "coverset/risk/losses.h"

#include <algorithm>

#include "coverset/base/error.h"
#include "coverset/base/simd/scan.h"
#include "coverset/calibration/clusters.h"

namespace coverset {
namespace {

// A loss that is computed as a ratio can wobble in its last digits.
constexpr double kLossRounding = 1e-12;

[[gnu::cold]] void refuseRow(Values row, std::size_t i, double most, double slack) {
  if (const std::size_t j = simd::firstOutside(row, 0.0, most); j < row.size()) {
    refuse("losses", "must be between 0 and bound", row[j], i, j);
  }
  for (std::size_t j = 1; j < row.size(); ++j) {
    if (row[j] > row[j - 1] + slack)
      refuse("losses", "must not rise from one lambda to the next (put the safest lambda last)",
             row[j], i, j);
  }
}

}  // namespace

void addLosses(Matrix<const double> losses, double bound, Output totals, Values shares) {
  const double slack = kLossRounding * bound;
  const double most = bound + slack;
  const std::size_t columns = losses.columns;
  for (std::size_t i = 0; i < losses.rows; ++i) {
    const double* row = losses.row(i).data();
    const double weight = shares.empty() ? 1 : shares[i] / kClusterWeight;
    simd::Mask<double> valid = ~simd::Mask<double>{};
    const auto weighed = [&](simd::F64x2 own, simd::F64x2 before) {
      valid &= (own >= 0.0) & (own <= simd::min(simd::splat(most), before + slack));
      return weight * own;
    };
    // The first loss has none before it, and the last may have no partner.
    totals[0] += weighed(simd::splat(row[0]), simd::splat(most))[0];
    std::size_t j = 1;
    for (; j + 1 < columns; j += 2) {
      simd::store(&totals[j],
                  simd::load(&totals[j]) + weighed(simd::load(row + j), simd::load(row + j - 1)));
    }
    if (j < columns) totals[j] += weighed(simd::splat(row[j]), simd::splat(row[j - 1]))[0];
    if (simd::maskBits<double>(valid) != 3) refuseRow({row, columns}, i, most, slack);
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
