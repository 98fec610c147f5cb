#include "coverset/sets/summary.h"

#include <algorithm>
#include <array>

#include "coverset/base/binomial.h"
#include "coverset/base/error.h"
#include "coverset/base/simd/vector.h"

namespace coverset {
namespace {

enum Total { kCount, kCovered, kSize, kEmpty, kSingleton, kUnbounded, kIntervalScore };

double width(double lower, double upper) { return lower == upper ? 0 : upper - lower; }

}  // namespace

void requireIntervals(Values lower, Values upper) {
  requireNumbers("lower", lower);
  for (std::size_t i = 0; i < lower.size(); ++i) {
    if (!(lower[i] <= upper[i])) refuse("upper", "must be at least lower", upper[i], i);
  }
}

void intervalSizes(Values lower, Values upper, Output sizes) {
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = width(lower[i], upper[i]);
}

void intervalsContain(const IntervalsView& intervals, Values y, Flags contained) {
  requireFinite("y", y);
  const auto [lower, upper, empty] = intervals;
  std::size_t i = 0;
  for (; i + 16 <= y.size(); i += 16) {
    const unsigned inside = simd::sixteenBits<double>([&](std::size_t k) {
      const simd::F64x2 outcomes = simd::load(&y[i + k]);
      return (simd::load(&lower[i + k]) <= outcomes) & (outcomes <= simd::load(&upper[i + k]));
    });
    // The product puts bit j of a group of four at the foot of byte j.
    const simd::U32x4 fours{inside & 15, (inside >> 4) & 15, (inside >> 8) & 15, inside >> 12};
    const simd::U32x4 flags = (fours * 0x204081) & 0x01010101;
    std::memcpy(&contained[i], &flags, sizeof flags);
  }
  for (; i < y.size(); ++i) contained[i] = lower[i] <= y[i] && y[i] <= upper[i];
  for (i = 0; i < empty.size(); ++i) contained[i] &= empty[i] ^ 1;
}

void intervalScores(Values lower, Values upper, Values y, double alpha, Output scores) {
  for (std::size_t i = 0; i < y.size(); ++i) {
    const double missedBy = std::max(std::max(lower[i] - y[i], y[i] - upper[i]), 0.0);
    scores[i] = width(lower[i], upper[i]) + 2 * missedBy / alpha;
  }
}

void addOutcomes(const Outcomes& outcomes, Matrix<double> totals) {
  const auto [covered, sizes, empty, scores, groups] = outcomes;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    double* total = totals.row(groups[i]).data();
    total[kCount] += 1;
    total[kCovered] += covered[i];
    total[kSize] += sizes[i];
    total[kSingleton] += static_cast<int>(sizes[i] == 1);
    if (empty[i] != 0) total[kEmpty] += 1;
    if (sizes[i] == kInfinity) total[kUnbounded] += 1;
    if (!scores.empty()) total[kIntervalScore] += scores[i];
  }
  if (!groups.empty() || sizes.empty()) return;
  // A single group is summed in registers.
  std::array<std::int32_t, kTotalColumns> counts{};
  double size = 0;
  double score = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    counts[kCovered] += covered[i];
    counts[kEmpty] += empty[i];
    counts[kSingleton] += sizes[i] == 1;
    counts[kUnbounded] += sizes[i] == kInfinity;
    size += sizes[i];
    if (!scores.empty()) score += scores[i];
  }
  const auto total = totals.row(0);
  for (const Total kind : {kCovered, kEmpty, kSingleton, kUnbounded}) total[kind] += counts[kind];
  total[kCount] += sizes.size();
  total[kSize] += size;
  total[kIntervalScore] += score;
}

Summary summarize(Matrix<const double> totals, double confidence) {
  std::array<double, kTotalColumns> sum{};
  for (std::size_t group = 0; group < totals.rows; ++group) {
    for (std::size_t kind = 0; kind < sum.size(); ++kind) sum[kind] += totals.row(group)[kind];
  }
  const double n = sum[kCount];
  // The sum of finite volumes can overflow.
  const double largest = sum[kUnbounded] > 0 ? kInfinity : std::numeric_limits<double>::max();
  return {.count = n,
          .coverage = sum[kCovered] / n,
          .coverageInterval = binomialInterval(sum[kCovered], n, confidence),
          .meanSize = std::min(sum[kSize] / n, largest),
          .emptyRate = sum[kEmpty] / n,
          .singletonRate = sum[kSingleton] / n,
          .unboundedRate = sum[kUnbounded] / n,
          .intervalScore = sum[kIntervalScore] / n};
}

}  // namespace coverset
