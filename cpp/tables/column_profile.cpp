#include "coverset/tables/column_profile.h"

#include <cmath>
#include <numeric>

#include "coverset/base/order.h"
#include "coverset/base/pick.h"
#include "coverset/base/random.h"
#include "coverset/calibration/clusters.h"

namespace coverset {
namespace {

constexpr std::size_t kSampledValues = 500;

}  // namespace

bool isMonotone(Values values) {
  bool rises = false;
  bool falls = false;
  double last = NAN;
  for (const double value : values) {
    rises |= value > last;
    falls |= value < last;
    if (rises && falls) return false;
    if (!std::isnan(value)) last = value;
  }
  return true;
}

bool isPlainMeasurement(Values column) {
  const auto isFraction = [](double value) { return value > std::floor(value); };
  if (std::ranges::none_of(column, isFraction) || isMonotone(column)) return false;
  // Sampling by value keeps all the repeats of each value that it takes.
  const std::uint64_t mask = std::bit_floor(1 + column.size() / kSampledValues) - 1;
  Column sample;
  for (const double value : column) {
    if (!std::isnan(value) && (hashValues({&value, 1}) & mask) == 0) sample.push_back(value);
  }
  return sample.size() >= kSampledValues / 2 && 4 * ColumnProfile(sample).repeated < sample.size();
}

ColumnProfile::ColumnProfile(Values column)
    : clusters(column.size()), monotone(isMonotone(column)) {
  RowIndices present = shuffledRows(column.size(), 0);
  missing = std::erase_if(present, [&](std::int32_t row) { return std::isnan(column[row]); });
  order = ascendingOrder(pickRows<double>(column, present));
  for (std::int32_t& row : order) row = present[row];
  for (std::size_t at = 0; at < order.size(); ++at) {
    const double value = column[order[at]];
    const bool first = at == 0 || value != column[order[at - 1]];
    if (first && at > 0) leastGap = std::min(leastGap, value - column[order[at - 1]]);
    distinct += first ? 1 : 0;
    repeated += !first || (at + 1 < order.size() && value == column[order[at + 1]]) ? 1 : 0;
    clusters[order[at]] = std::int32_t(distinct - 1);
    whole &= value == std::floor(value);
  }
  auto own = std::int32_t(distinct);
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (std::isnan(column[row])) {
      clusters[row] = own++;
    } else if (row > 0 && column[row] != column[row - 1]) {
      ++changes;
    }
  }
  // Codes in order of value would make one seed hold out the same quantiles of every table.
  clusters = inOrderOfAppearance(clusters);
  if (order.empty()) return;
  min = column[order.front()];
  max = column[order.back()];
}

bool ColumnProfile::couldBeDates() const {
  const auto within = [&](double low, double high) { return min >= low && max <= high; };
  // Days skip numbers at the end of each month, and nobody logs every second without fail.
  const bool unbroken = leastGap == 1 && density() > 0.95 && distinct > 31;
  return whole && !unbroken &&
         (within(19000101, 22001231) || within(3e8, 3e9) || within(3e11, 3e12));
}

bool ColumnProfile::isFollowedBy(Values other) const {
  if (other.empty()) return false;
  Column means;
  for (std::size_t first = 0, at = 1; at <= order.size(); ++at) {
    if (at < order.size() && clusters[order[at]] == clusters[order[first]]) continue;
    means.push_back(meanOf(pickRows<double>(other, Indices(order).subspan(first, at - first))));
    first = at;
  }
  double adjacent = 0;
  double unrelated = 0;
  for (std::size_t k = 1; k < means.size(); ++k) {
    adjacent += std::abs(means[k] / 2 - means[k - 1] / 2);
    unrelated += std::abs(means[k] / 2 - means[mixBits(k) % means.size()] / 2);
  }
  return adjacent < std::min(0.9, 1 - 2 / std::sqrt(double(means.size()))) * unrelated;
}

RowIndices inOrderOfAppearance(Indices clusters) {
  RowIndices all(clusters.size());
  std::iota(all.begin(), all.end(), 0);
  return clustersOfRows(clusters, all);
}

bool liesWithin(Indices inner, Indices outer) {
  RowIndices owners(inner.size(), -1);
  for (std::size_t row = 0; row < inner.size(); ++row) {
    if (owners[inner[row]] >= 0 && owners[inner[row]] != outer[row]) return false;
    owners[inner[row]] = outer[row];
  }
  return true;
}

Agreement ColumnProfile::agreement(Values other, bool asLabels) const {
  // Same, adjacent and unrelated.
  double sums[3] = {};
  double pairs[3] = {};
  const auto add = [&](int kind, std::int32_t a, std::int32_t b) {
    const double gap = std::abs(other[a] / 2 - other[b] / 2);
    if (std::isnan(gap)) return;
    sums[kind] += (asLabels ? double(gap > 0) : gap) / double(order.size());
    pairs[kind] += 1 / double(order.size());
  };
  Random random(0);
  for (std::size_t at = 1; at < order.size(); ++at) {
    add(clusters[order[at]] == clusters[order[at - 1]] ? 0 : 1, order[at], order[at - 1]);
    add(2, order[at], order[random.below(order.size())]);
  }
  return {sums[0] / pairs[0], sums[1] / pairs[1], sums[2] / pairs[2]};
}

}  // namespace coverset
