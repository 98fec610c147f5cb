#include "coverset/learners/outcome_distribution.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace coverset {
namespace {

constexpr std::size_t kComponents = Smoothing::kComponents;

}  // namespace

void OutcomeDistribution::quantiles(Values levels, Output result) const {
  std::size_t next = 0;
  std::size_t lastHeld = 0;
  double mass = 0;
  for (std::size_t k = 0; k < shares.size() && next < levels.size(); ++k) {
    mass += shares[k];
    lastHeld = shares[k] > 0 ? k : lastHeld;
    while (next < levels.size() && mass >= levels[next] && mass > 0)
      result[next++] = offset + values[k];
  }
  // Rounding can leave the total just short of a level near 1.
  while (next < levels.size()) result[next++] = offset + values[lastHeld];
}

double OutcomeDistribution::spread(double center) const {
  double sum = 0;
  for (std::size_t k = 0; k < shares.size(); ++k)
    sum += shares[k] * std::abs(offset + values[k] - center);
  return sum;
}

Range OutcomeDistribution::shortestInterval(double mass) const {
  Range best{values.front(), values.back()};
  double inside = 0;
  for (std::size_t first = 0, last = 0; last < shares.size(); ++last) {
    if (shares[last] == 0) continue;
    inside += shares[last];
    while (first < last && inside - shares[first] >= mass) inside -= shares[first++];
    if (inside >= mass && values[last] - values[first] < best.max - best.min)
      best = {values[first], values[last]};
  }
  return {offset + best.min, offset + best.max};
}

void Smoothing::slice(const OutcomeDistribution& distribution, Output slices) {
  double levels[kSlicePoints];
  for (std::size_t k = 0; k <= 2 * kComponents; ++k)
    levels[k] = std::clamp(double(k) / (2 * kComponents), 0.005, 0.995);
  distribution.quantiles(levels, slices);
}

void Smoothing::mixture(Values slices, Output result) const {
  double spread = 0;
  for (std::size_t k = 0; k < kComponents; ++k)
    spread += std::abs(slices[2 * k + 1] - slices[kComponents]) / kComponents;
  for (std::size_t k = 0; k < kComponents; ++k) {
    result[k] = slices[2 * k + 1];
    result[kComponents + k] =
        bySlice * (slices[2 * k + 2] - slices[2 * k]) + bySpread * spread + floor;
  }
}

double mixtureDensity(Values mixture, double y) {
  double sum = 0;
  for (std::size_t k = 0; k < kComponents; ++k) {
    const double z = (y - mixture[k]) / mixture[kComponents + k];
    sum += std::exp(-z * z / 2) / mixture[kComponents + k];
  }
  return sum * std::numbers::inv_sqrtpi / std::numbers::sqrt2 / kComponents;
}

void mixtureBinMasses(Values mixture, Values edges, Output result) {
  double previous = 0;
  for (std::size_t e = 0; e < edges.size(); ++e) {
    double below = 0;
    for (std::size_t k = 0; k < kComponents; ++k) {
      below += std::erfc((mixture[k] - edges[e]) / mixture[kComponents + k] / std::numbers::sqrt2) /
               (2 * kComponents);
    }
    if (e > 0) result[e - 1] = std::max(0.0, below - previous);
    previous = below;
  }
}

}  // namespace coverset
