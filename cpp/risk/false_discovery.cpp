#include "coverset/risk/false_discovery.h"

#include <algorithm>
#include <vector>

#include "coverset/base/error.h"

namespace coverset {

void flagAbove(Values scores, PerRow thresholds, Flags flags) {
  requireNumbers("scores", scores);
  for (std::size_t i = 0; i < scores.size(); ++i) flags[i] = scores[i] > thresholds[i];
}

void flagAtMost(Values pValues, double cutoff, Flags flags) {
  for (std::size_t i = 0; i < pValues.size(); ++i) flags[i] = pValues[i] <= cutoff;
}

double falseDiscoveryCutoff(Values pValues, double fdr) {
  if (!(fdr > 0 && fdr < 1)) refuse("fdr", "must be above 0 and below 1", fdr);
  requireWithin("pValues", pValues, {0, 1});
  const std::size_t m = pValues.size();
  // Conformal p-values are fractions that often equal a step exactly, so allow for rounding.
  const double step = fdr / m * (1 + 0x1p-50);
  std::vector<std::uint32_t> firstReachedAt(m + 1);
  std::size_t reached = 0;
  for (const double p : pValues) {
    if (p > m * step) continue;
    const auto below = static_cast<std::size_t>(p / step);
    ++firstReachedAt[std::min(m, below + (below * step < p))];
    ++reached;
  }
  std::size_t k = m;
  while (reached < k) reached -= firstReachedAt[k--];
  return k == 0 ? 0 : k * step;
}

}  // namespace coverset
