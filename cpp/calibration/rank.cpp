#include "coverset/calibration/rank.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/binomial.h"
#include "coverset/base/error.h"

namespace coverset {
namespace {

// Whether the threshold may have `spare` of the n scores above it.
bool allows(double spare, double n, Level level) {
  // A quotient rounds to the same double as the decimal that it equals. A product need not.
  if (level.delta == 0) return (spare + 1) / (n + 1) <= level.alpha;
  return binomialCdf(spare, n, level.alpha) <= level.delta;
}

}  // namespace

void requireLevel(Level level) {
  if (!(level.alpha > 0 && level.alpha < 1)) {
    refuse("alpha", "must be above 0 and below 1", level.alpha);
  }
  if (!(level.delta >= 0 && level.delta < 1)) {
    refuse("delta", "must be above 0 and below 1", level.delta);
  }
}

std::size_t conformalRank(std::size_t n, Level level) {
  if (level.alpha <= 0) return n + 1;
  if (level.alpha >= 1) return 0;
  const double count = n;
  // The most scores that may lie above the threshold is in [allowed, refused).
  double allowed = -1;
  double refused = count;
  if (level.delta == 0) {
    const double estimate = std::floor((count + 1) * level.alpha) - 1;
    allowed = std::max(allowed, estimate - 1);
    refused = std::min(refused, estimate + 2);
  }
  while (refused - allowed > 1) {
    const double middle = std::floor((allowed + refused) / 2);
    (allows(middle, count, level) ? allowed : refused) = middle;
  }
  return static_cast<std::size_t>(count - allowed);
}

double pointsNeeded(Level level) {
  const double estimate =
      level.delta == 0 ? 1 / level.alpha - 1 : std::log(level.delta) / std::log1p(-level.alpha);
  double n = std::max(1.0, std::floor(estimate) - 1);
  for (int step = 0; step < 3 && !allows(0, n, level); ++step) ++n;
  return n;
}

}  // namespace coverset
