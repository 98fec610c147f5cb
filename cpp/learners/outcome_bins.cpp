#include "coverset/learners/outcome_bins.h"

#include "coverset/base/order.h"
#include "coverset/learners/binning.h"

namespace coverset {
namespace {

constexpr std::size_t kMostBins = 256;

double valueOf(Values sorted) {
  const double middle = sorted[sorted.size() / 2];
  const auto shared = std::size_t(std::ranges::count(sorted, middle));
  const bool common = shared >= OutcomeBins::kLeastRows && 2 * shared > sorted.size();
  return common ? middle : float(meanOf(sorted));
}

}  // namespace

OutcomeBins OutcomeBins::fit(Values y) {
  Column sorted = toColumn(y);
  sortValues(sorted);
  const std::size_t least = std::clamp<std::size_t>(y.size() / 2, 2, kLeastRows);
  OutcomeBins bins;
  std::size_t first = 0;
  for (const double cut : cutPoints(sorted, kMostBins)) {
    std::size_t end = first;
    while (sorted[end] <= cut) ++end;
    if (end - first < least || y.size() - end < least) continue;
    bins.cuts.push_back(cut);
    bins.values.push_back(valueOf(Values(sorted).subspan(first, end - first)));
    first = end;
  }
  bins.values.push_back(valueOf(Values(sorted).subspan(first)));
  return bins;
}

}  // namespace coverset
