#include "coverset/sets/summary.h"

#include <algorithm>
#include <array>

#include "coverset/base/binomial.h"
#include "coverset/base/error.h"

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
  for (std::size_t i = 0; i < y.size(); ++i) {
    contained[i] = int{lower[i] <= y[i]} & int{y[i] <= upper[i]} & (empty[i] ^ 1);
  }
}

void intervalScores(Values lower, Values upper, Values y, double alpha, Output scores) {
  for (std::size_t i = 0; i < y.size(); ++i) {
    const double missedBy = std::max(std::max(lower[i] - y[i], y[i] - upper[i]), 0.0);
    scores[i] = width(lower[i], upper[i]) + 2 * missedBy / alpha;
  }
}

void addOutcomes(const Outcomes& outcomes, Matrix<double> totals) {
  const auto [covered, sizes, empty, scores, groups] = outcomes;
  for (std::size_t start = 0, end = 0; start < sizes.size(); start = end) {
    // A run of one group is summed in registers.
    end = groups.empty() ? sizes.size() : start + 1;
    std::array<std::int32_t, kTotalColumns> counts{};
    double size = 0;
    double score = 0;
    for (std::size_t i = start; i < end; ++i) {
      counts[kCovered] += covered[i];
      counts[kEmpty] += empty[i];
      counts[kSingleton] += sizes[i] == 1;
      counts[kUnbounded] += sizes[i] == kInfinity;
      size += sizes[i];
      if (!scores.empty()) score += scores[i];
    }
    const auto total = totals.row(groups.empty() ? 0 : groups[start]);
    for (const Total kind : {kCovered, kEmpty, kSingleton, kUnbounded}) total[kind] += counts[kind];
    total[kCount] += end - start;
    total[kSize] += size;
    total[kIntervalScore] += score;
  }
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
