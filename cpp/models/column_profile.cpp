#include "coverset/models/column_profile.h"

#include <cmath>
#include <numeric>

#include "coverset/calibration/clusters.h"
#include "coverset/calibration/order.h"
#include "coverset/common/random.h"

namespace coverset {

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

ColumnProfile::ColumnProfile(Values column)
    : clusters(column.size()), monotone(isMonotone(column)) {
  RowIndices present = shuffledRows(column.size(), 0);
  missing = std::erase_if(present, [&](std::int32_t row) { return std::isnan(column[row]); });
  order = ascendingOrder(select(column, present));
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
  RowIndices all(column.size());
  std::iota(all.begin(), all.end(), 0);
  clusters = clustersOfRows(clusters, all);
  if (order.empty()) return;
  min = column[order.front()];
  max = column[order.back()];
}

bool ColumnProfile::couldBeTime() const {
  const auto within = [&](double low, double high) { return min >= low && max <= high; };
  return within(1800, 2200) || within(19000101, 22001231) || within(1e8, 5e9) || within(1e11, 5e12);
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
