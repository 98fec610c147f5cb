#include "coverset/learners/binning.h"

#include <algorithm>

#include "coverset/base/order.h"
#include "coverset/base/simd/split_kernels.h"
#include "coverset/learners/rounding.h"

namespace coverset {
namespace {

// More rows than this hardly move the cut points.
constexpr std::size_t kRowsForCuts = 16384;
// A column with fewer holds flags or codes, whose differences mean little.
constexpr std::size_t kCutsOfMeasurement = 32;

}  // namespace

std::vector<double> cutPoints(std::vector<double> values, std::size_t bins) {
  sortValues(values);
  std::size_t distinct = 1;
  for (std::size_t i = 1; i < values.size(); ++i) distinct += values[i] > values[i - 1] ? 1 : 0;

  // Halves keep differences of huge values finite.
  const double halfRange = values.back() / 2 - values.front() / 2;
  std::vector<double> cuts;
  std::size_t bin = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] == values[i - 1]) continue;
    const double byRank = double(i) / double(values.size());
    const double byValue = halfRange > 0 ? (values[i] / 2 - values.front() / 2) / halfRange : 0;
    const auto next = std::size_t((0.75 * byRank + 0.25 * byValue) * double(bins - 1));
    if (distinct > bins && next == bin) continue;
    bin = next;
    cuts.push_back(plainNumberBetween(values[i - 1], values[i]));
  }
  return cuts;
}

FeatureBins FeatureBins::fit(const Table& features) {
  const std::size_t count = std::min(features.rows, kRowsForCuts);
  FeatureBins result;
  std::vector<double> column(count);
  RowIndices measurements;
  for (std::size_t j = 0; j < features.columns + result.contrasts.size(); ++j) {
    for (std::size_t i = 0; i < count; ++i)
      column[i] = result.valueOf(features.row(std::uint64_t(i) * features.rows / count), j);
    result.cuts.push_back(cutPoints(column, kMostCuts + 1));
    if (result.cuts[j].size() >= kCutsOfMeasurement) measurements.push_back(std::int32_t(j));
    if (j + 1 == features.columns) result.contrasts = findContrasts(features, measurements);
  }
  return result;
}

BinnedTable FeatureBins::apply(const Table& features) const {
  const std::size_t blocks = (std::max<std::size_t>(cuts.size(), 1) - 1) / simd::kSplitLanes + 1;
  BinnedTable binned{features.rows, blocks * simd::kSplitLanes, {}};
  binned.bins.resize(binned.rows * binned.stride);
  Column column(features.rows);
  for (std::size_t j = 0; j < cuts.size(); ++j) {
    for (std::size_t i = 0; i < features.rows; ++i) column[i] = valueOf(features.row(i), j);
    countBelow(cuts[j], column, column);
    for (std::size_t i = 0; i < features.rows; ++i)
      binned.bins[i * binned.stride + j] = std::uint8_t(column[i]);
  }
  return binned;
}

}  // namespace coverset
