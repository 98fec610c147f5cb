#include "coverset/diagnostics/strata.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/calibration/rank.h"

namespace coverset {

std::vector<double> stratify(Values values, std::size_t count, std::span<std::int32_t> strata) {
  requireLength("values", values.size(), strata.size());
  if (count < 1) refuseOption("bins", "must be at least 1", count);
  std::vector<double> ranges;
  std::vector<double> sorted(values.begin(), values.end());
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  sortValues(sorted);
  std::size_t distinct = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i)
    distinct += i == 0 || sorted[i] != sorted[i - 1] ? 1 : 0;

  std::vector<double> greatest;
  for (std::size_t first = 0; first < sorted.size();) {
    const std::size_t share =
        distinct <= count ? 1 : (sorted.size() - first) / (count - greatest.size());
    greatest.push_back(sorted[first + std::max<std::size_t>(share, 1) - 1]);
    ranges.push_back(sorted[first]);
    ranges.push_back(greatest.back());
    first = std::ranges::upper_bound(sorted, greatest.back()) - sorted.begin();
  }
  if (sorted.size() < values.size()) ranges.resize(ranges.size() + 2, std::nan(""));
  // The search takes no NaN.
  std::vector<double> places = std::move(sorted);
  places.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) places[i] = std::isnan(values[i]) ? 0 : values[i];
  countBelow(greatest, places, places);
  for (std::size_t i = 0; i < values.size(); ++i)
    strata[i] = std::isnan(values[i]) ? greatest.size() : std::int32_t(places[i]);
  return ranges;
}

Unevenness unevenness(Values coverages, double alpha) {
  if (coverages.empty()) refuse("sets", "must have at least 1 row", 0);
  requireLevel({alpha});
  double total = 0;
  for (const double coverage : coverages) total += std::abs(coverage - (1 - alpha));
  const std::size_t worst = std::ranges::min_element(coverages) - coverages.begin();
  return {total / double(coverages.size()), worst};
}

}  // namespace coverset
