#include "coverset/tables/trend.h"

#include <cmath>

#include "coverset/base/pick.h"
#include "coverset/learners/linear_algebra.h"
#include "coverset/tables/subjects.h"

namespace coverset {
namespace {

constexpr std::size_t kPeriods = 24;
// Fewer rows can't show that the time tells nothing.
constexpr std::size_t kLeastRows = 10 * kPeriods;

// The share of the variance of y that lies between periods, beyond what chance gives.
double shareBetweenPeriods(Indices order, Values y) {
  const double mean = meanOf(y);
  double between = 0;
  for (std::size_t k = 0; k < kPeriods; ++k) {
    const std::size_t first = k * order.size() / kPeriods;
    const Array<double> own =
        pickRows<double>(y, order.subspan(first, (k + 1) * order.size() / kPeriods - first));
    const double gap = meanOf(own) - mean;
    between += gap * gap / kPeriods;
  }
  return between / (meanSquare(y) - mean * mean) - double(kPeriods) / double(order.size());
}

bool trendGoesOn(Values times, Values y, Values origins) {
  return std::ranges::all_of(origins, [&](double origin) {
    RowIndices past;
    for (std::size_t row = 0; row < y.size(); ++row) {
      if (times[row] <= origin) past.push_back(std::int32_t(row));
    }
    Array<double> when = pickRows<double>(times, past);
    const double middle = meanOf(when);
    const double mean = meanOf(pickRows<double>(y, past));
    for (double& time : when) time -= middle;
    const double slope = dot(when, pickRows<double>(y, past)) / dot(when, when);
    double extended = 0;
    double level = 0;
    for (std::size_t row = 0; row < y.size(); ++row) {
      if (!(times[row] > origin)) continue;
      extended += std::abs(y[row] - mean - slope * (times[row] - middle));
      level += std::abs(y[row] - mean - slope * (origin - middle));
    }
    return extended < 0.95 * level;
  });
}

}  // namespace

TimeEffect effectOfTime(const Examples& examples, std::size_t column, Values origins) {
  if (examples.yIsClass) return TimeEffect::kLevel;
  const Column times = examples.raw.column(column);
  const Column y = Unexplained(examples).without(column);
  if (trendGoesOn(times, y, origins)) return TimeEffect::kTrend;
  const ColumnProfile profile(times);
  if (!examples.isDate(column) || profile.order.size() < kLeastRows) return TimeEffect::kLevel;
  Column sizes = y;
  for (double& size : sizes) size = std::abs(size);
  const Agreement gaps = profile.agreement(y, false);
  const bool idle = std::max(shareBetweenPeriods(profile.order, y),
                             shareBetweenPeriods(profile.order, sizes)) < 0.03 &&
                    !(std::min(gaps.adjacent, gaps.same) < 0.85 * gaps.unrelated);
  return idle ? TimeEffect::kNone : TimeEffect::kLevel;
}

}  // namespace coverset
