#include "coverset/forecasts/period.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "coverset/base/simd/vector.h"

namespace coverset {
namespace {

constexpr std::size_t kLongestLag = 560;
constexpr std::size_t kMostMultiples = 6;
// In standard errors, roughly.
constexpr double kClear = 3;

// The mean absolute change over a lag, less the drift.
double changeOver(Values y, std::size_t lag, double drift) {
  using simd::F64x2;
  const std::size_t pairs = (y.size() - lag) / 2;
  const double* earlier = y.data() + (y.size() - lag) % 2;
  F64x2 sum{};
  for (std::size_t i = 0; i < 2 * pairs; i += 2) {
    const F64x2 change = simd::load(earlier + i + lag) - simd::load(earlier + i) - drift;
    sum += simd::max(change, -change);
  }
  return (sum[0] + sum[1]) / (2 * pairs);
}

// The clearest period among the multiples of `unit`, or 1. `changes` has one entry for each lag.
std::size_t clearest(Values changes, std::size_t length, std::size_t unit) {
  const std::size_t lags = (changes.size() - 1) / unit;
  std::vector<double> below(lags + 2);
  for (std::size_t lag = 1; lag <= lags; ++lag) below[lag + 1] = below[lag] + changes[lag * unit];
  std::size_t best = 1;
  double clarity = kClear;
  for (std::size_t period = 2; 2 * period * unit <= length; ++period) {
    const std::size_t half = period / 2;
    double sum = 0;
    std::size_t count = 0;
    for (std::size_t lag = period; count < kMostMultiples && lag < lags; lag += period, ++count) {
      // As many lags on each side, so that a steady rise cancels.
      const std::size_t side = std::min(half, lags - lag);
      const double own = changes[lag * unit];
      const double around = (below[lag + side + 1] - below[lag - side] - own) / (2 * side);
      if (around > 0) sum += (around - own) / (around + own) * std::sqrt(length - lag * unit);
    }
    const double own = count > 0 ? 2 * sum / std::sqrt(count) : 0;
    // A multiple of a period is one too, so it must be much clearer.
    if (own <= clarity * (best > 1 && period % best == 0 ? 1.5 : 1)) continue;
    best = period;
    clarity = own;
  }
  return best > 1 ? best * unit : 1;
}

}  // namespace

Periods findPeriods(Values y, std::size_t stated) {
  if (stated == 1) return {};
  y = y.last(std::min(y.size(), kPeriodWindow));
  while (!y.empty() && std::isnan(y[0])) y = y.subspan(1);
  const std::size_t length = y.size();
  if (length < 8) return {std::max<std::size_t>(stated, 1)};
  // Gaps are bridged by straight lines.
  std::vector<double> filled(length);
  double drift = 0;
  for (std::size_t t = 0, known = 0; t < length; ++t) {
    filled[t] = std::isnan(y[t]) ? y[known] : y[t];
    if (std::isnan(y[t])) continue;
    for (std::size_t gap = known + 1; gap < t; ++gap) {
      filled[gap] += (y[t] - y[known]) * (gap - known) / (t - known);
    }
    known = t;
  }
  const std::size_t half = length / 2;
  for (std::size_t t = 0; t < half; ++t) drift += (filled[t + half] - filled[t]) / half / half;

  std::vector<double> changes(std::min(length * 2 / 3, kLongestLag) + 1);
  const std::size_t unit = std::max<std::size_t>(stated, 1);
  for (std::size_t lag = unit; lag < changes.size(); lag += unit) {
    changes[lag] = changeOver(filled, lag, drift * lag);
  }
  const std::size_t first = stated > 0 ? stated : clearest(changes, length, 1);
  return {first, first > 1 ? clearest(changes, length, first) : 1};
}

}  // namespace coverset
