#include "coverset/diagnostics/strata.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/array.h"
#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/calibration/rank.h"
#include "coverset/diagnostics/bins.h"

namespace coverset {
namespace {

constexpr std::size_t kSampled = 256;
constexpr std::size_t kMostBuckets = 512;

// Where nearly all of the values lie.
Range usualRange(Values values) {
  std::vector<double> sample;
  for (std::size_t i = 0; i < values.size(); i += 1 + values.size() / kSampled) {
    if (std::isfinite(values[i])) sample.push_back(values[i]);
  }
  if (sample.empty()) return {};
  sortValues(sample);
  return {sample[sample.size() / 64], sample[sample.size() - 1 - sample.size() / 64]};
}

// The values that are not NaN, in order. They are dealt into buckets, and only a bucket that is
// read gets sorted.
class Ranking {
 public:
  // `room` has a place for each value.
  Ranking(Values values, Bins room) : values_(values.size()) {
    const std::size_t buckets = std::min(1 + values.size() / 16, kMostBuckets);
    placeOnGrid(values, usualRange(values), buckets, room);
    ends_.resize(buckets + 1);
    sorted_.resize(buckets);
    for (std::size_t i = 0; i < values.size(); ++i) ends_[room[i] + 1] += !std::isnan(values[i]);
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) ends_[bucket + 1] += ends_[bucket];
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!std::isnan(values[i])) values_[ends_[room[i]]++] = values[i];
    }
  }

  [[nodiscard]] std::size_t size() const { return ends_.back(); }

  double at(std::size_t rank) {
    sortAround(rank);
    return values_[rank];
  }

  // The first rank whose value is greater than this one's.
  std::size_t after(std::size_t rank) {
    const double* end = sortAround(rank);
    return std::upper_bound<const double*>(&values_[rank], end, values_[rank]) - values_.data();
  }

 private:
  // Sorts the bucket that holds the rank, and returns its end.
  const double* sortAround(std::size_t rank) {
    const std::size_t bucket = std::ranges::upper_bound(ends_, std::int32_t(rank)) - ends_.begin();
    double* first = values_.data() + (bucket == 0 ? 0 : ends_[bucket - 1]);
    double* end = values_.data() + ends_[bucket];
    if (std::exchange(sorted_[bucket], 1) == 0) sortValues({first, end});
    return end;
  }

  Array<double> values_;
  std::vector<std::int32_t> ends_;
  std::vector<std::int32_t> sorted_;
};

}  // namespace

std::vector<double> stratify(Values values, std::size_t count, std::span<std::int32_t> strata) {
  requireLength("values", values.size(), strata.size());
  if (count < 1) refuseOption("bins", "must be at least 1", count);
  Ranking ranking(values, strata);
  const std::size_t size = ranking.size();
  std::size_t distinct = 0;
  for (std::size_t rank = 0; rank < size && distinct <= count; rank = ranking.after(rank))
    ++distinct;

  std::vector<double> ranges;
  std::vector<double> greatest;
  for (std::size_t first = 0; first < size;) {
    const std::size_t share = distinct <= count ? 1 : (size - first) / (count - greatest.size());
    const std::size_t last = first + std::max<std::size_t>(share, 1) - 1;
    greatest.push_back(ranking.at(last));
    ranges.push_back(ranking.at(first));
    ranges.push_back(greatest.back());
    first = ranking.after(last);
  }
  // The last end divides nothing, and may be infinite.
  placeAmongCuts(values, Values(greatest).first(greatest.size() - (size > 0)), strata);
  if (size == values.size()) return ranges;
  ranges.resize(ranges.size() + 2, std::nan(""));
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) strata[i] = std::int32_t(greatest.size());
  }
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
