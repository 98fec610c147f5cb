#include "coverset/forecasts/backtests.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"

namespace coverset {
namespace {

// Outcomes that agree through this many changes of value do not do so by chance.
constexpr int kConvincing = 4;
constexpr std::int32_t kUnknown = -1;

// Whether `later` repeats the end of `earlier`, from `shift` on: -1 if not, and otherwise how many
// known values they share, where a run of equal ones counts once.
int sharedRuns(Values earlier, Values later, std::size_t shift) {
  int runs = 0;
  double last = kInfinity;
  for (std::size_t step = shift; step < earlier.size(); ++step) {
    const double value = later[step - shift];
    if (std::isnan(value) || std::isnan(earlier[step])) continue;
    if (value != earlier[step]) return -1;
    runs += value != last;
    last = value;
  }
  return runs;
}

// Cutoffs are 32-bit, so this orders by code and then by cutoff.
double keyOf(Indices codes, std::size_t i, double cutoff) {
  return (codes.empty() ? 0 : codes[i] * 0x1p32) + cutoff;
}

// For each row, the first of its series that it copies, or else itself.
std::vector<std::int32_t> originals(const Backtests& backtests) {
  const auto& [predictions, y, series, cutoffs, totals, calendar] = backtests;
  std::vector<double> hashes(y.rows);
  for (std::size_t row = 0; row < y.rows; ++row) {
    double hash = series.empty() ? 0 : series[row];
    for (const double value : y.row(row)) hash = 0.9987 * hash + (std::isnan(value) ? 0 : value);
    hashes[row] = hash;
  }
  std::vector<std::int32_t> firsts(y.rows);
  std::int32_t first = -1;
  for (const std::int32_t row : ascendingOrder(hashes)) {
    const bool copies = first >= 0 && hashes[first] == hashes[row] &&
                        (series.empty() || series[first] == series[row]) &&
                        sharedRuns(y.row(first), y.row(row), 0) > kConvincing &&
                        sharedRuns(predictions.row(first), predictions.row(row), 0) > 0;
    firsts[row] = first = copies ? first : row;
  }
  return firsts;
}

}  // namespace

std::size_t codeCount(Indices codes) {
  std::int32_t largest = 0;
  for (const std::int32_t code : codes) largest = std::max(largest, code);
  return largest + 1;
}

Timeline::Timeline(const Backtests& backtests, std::size_t seriesCount, std::size_t stride)
    : starts_(seriesCount + 1), gaps_(backtests.y.rows) {
  const Indices series = backtests.series;
  const bool dated = !backtests.cutoffs.empty();
  // Without cutoffs, a copy takes its place beside its original.
  const std::vector<std::int32_t> firsts =
      dated ? std::vector<std::int32_t>() : originals(backtests);
  const Indices cutoffs = dated ? backtests.cutoffs : firsts;
  const double horizon = backtests.y.columns;
  std::vector<double> keys(gaps_.size());
  for (std::size_t row = 0; row < keys.size(); ++row) {
    keys[row] = keyOf(series, row, cutoffs[row]);
    ++starts_[series.empty() ? 1 : series[row] + 1];
  }
  for (std::size_t i = 0; i < seriesCount; ++i) starts_[i + 1] += starts_[i];
  rows_ = ascendingOrder(keys);
  for (std::size_t place = 0; place < keys.size(); ++place) {
    const double gap = place == 0 ? kInfinity : keys[rows_[place]] - keys[rows_[place - 1]];
    if (gap == 0 && dated) {
      refuse("cutoffs", "must not repeat in a series", cutoffs[rows_[place]], rows_[place]);
    }
    gaps_[place] = static_cast<std::int32_t>(std::min(gap, horizon));
    if (!dated && gap > 0 && gap <= keys.size()) gaps_[place] = kUnknown;
  }
  if (!dated) findGaps(backtests, stride);
}

// Fills in the unknown gaps. A pair of rows may show its own. Short or sparse rows cannot, so
// they take the least stride that every pair agrees with.
void Timeline::findGaps(const Backtests& backtests, std::size_t stride) {
  const auto& y = backtests.y;
  const std::size_t horizon = y.columns;
  const auto shared = [&](std::size_t place, std::size_t shift) {
    const Values before = y.row(rows_[place - 1]);
    const Values own = y.row(rows_[place]);
    // Rows that come newest first overlap no less.
    return std::max(sharedRuns(before, own, shift), sharedRuns(own, before, shift));
  };
  const bool stated = stride > 0;
  bool moves = false;
  for (std::size_t row = 0; row < y.rows && !moves; ++row) {
    moves = sharedRuns(y.row(row), y.row(row), 0) > 1;
  }
  if (!stated) stride = moves ? 1 : horizon;
  for (; !stated && stride < horizon; ++stride) {
    int runs = 0;
    for (std::size_t place = 1; place < y.rows && runs >= 0; ++place) {
      const int own = gaps_[place] == kUnknown ? shared(place, stride) : 0;
      runs = own < 0 ? own : runs | own;
    }
    if (runs > 0) break;
  }
  stride = std::min(stride, horizon);
  for (std::size_t place = 1; place < y.rows; ++place) {
    if (gaps_[place] != kUnknown) continue;
    const Values own = y.row(rows_[place]);
    std::size_t gap = stride;
    if (!stated && sharedRuns(own, own, 0) > kConvincing) {
      gap = 1;
      while (gap < stride && shared(place, gap) <= kConvincing) ++gap;
    }
    gaps_[place] = static_cast<std::int32_t>(gap);
  }
}

SummedBacktests::SummedBacktests(const Backtests& parts, const Timeline& timeline, Indices totalOf)
    : horizon_(parts.y.columns) {
  std::vector<std::int32_t> members(codeCount(totalOf));
  std::vector<double> keys(parts.y.rows);
  for (std::size_t series = 0; series < totalOf.size(); ++series) {
    ++members[totalOf[series]];
    const std::size_t end = timeline.begin(series + 1);
    for (std::size_t place = timeline.begin(series); place < end; ++place) {
      const std::size_t row = timeline.row(place);
      keys[row] =
          keyOf(totalOf, series,
                parts.cutoffs.empty() ? -static_cast<double>(end - place) : parts.cutoffs[row]);
    }
  }
  const std::vector<std::int32_t> order = ascendingOrder(keys);
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && keys[order[end]] == keys[order[first]]) ++end;
    const std::int32_t total = totalOf[parts.series.empty() ? 0 : parts.series[order[first]]];
    if (static_cast<std::int32_t>(end - first) < members[total]) continue;
    totals_.push_back(total);
    if (!parts.cutoffs.empty()) cutoffs_.push_back(parts.cutoffs[order[first]]);
    for (std::size_t step = 0; step < horizon_; ++step) {
      double prediction = 0;
      double outcome = 0;
      for (std::size_t i = first; i < end; ++i) {
        prediction += parts.predictions.row(order[i])[step];
        outcome += parts.y.row(order[i])[step];
      }
      predictions_.push_back(prediction);
      y_.push_back(outcome);
    }
  }
}

Backtests SummedBacktests::view() const {
  const std::size_t rows = totals_.size();
  return {{predictions_.data(), rows, horizon_}, {y_.data(), rows, horizon_}, totals_, cutoffs_};
}

}  // namespace coverset
