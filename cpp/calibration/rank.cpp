#include "coverset/calibration/rank.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/binomial.h"
#include "coverset/base/error.h"

namespace coverset {
namespace {

// The most of n scores that may lie above the threshold, or -1 if it must be infinite.
double mostAbove(double n, Level level) {
  if (level.delta > 0) return binomialQuantile(level.delta, n, level.alpha);
  double spare = std::min(std::floor((n + 1) * level.alpha), n - 1);
  // A quotient rounds to the same double as the decimal that it equals. A product need not.
  for (int step = 0; step < 2 && (spare + 1) / (n + 1) > level.alpha; ++step) --spare;
  return spare;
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
  return static_cast<std::size_t>(count - mostAbove(count, level));
}

double pointsNeeded(Level level) {
  if (level.delta == 0) {
    double n = std::max(1.0, std::floor(1 / level.alpha) - 2);
    for (int step = 0; step < 3 && mostAbove(n, level) < 0; ++step) ++n;
    return n;
  }
  double enough = 1;
  while (enough < kInfinity && mostAbove(enough, level) < 0) enough *= 2;
  for (double step = enough / 4; step >= 1 && enough - step < enough; step /= 2) {
    if (mostAbove(enough - step, level) >= 0) enough -= step;
  }
  return enough;
}

}  // namespace coverset
