#include "coverset/forecasts/forecast_model.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/forecasts/running_scale.h"

namespace coverset {
namespace {

// A series with fewer values gets the whole range, and no backtest starts before this many.
constexpr std::size_t kLeastHistory = 5;

// In horizons: the least stretch that calibrates, the stretch before it that only teaches, and how
// far back the forecasters' weights look.
constexpr double kLeastSpan = 6;
constexpr double kLead = 16;
constexpr double kMemory = 4;
constexpr double kBacktestsInHorizon = 5;

}  // namespace

// How many backtests there are. Many series need few each, and recent ones are the best guide.
struct ForecastModel::Plan {
  // Steps between backtests.
  std::size_t stride;
  // Steps back from the end over which backtests calibrate, and before that only teach.
  std::size_t span;
  std::size_t lead;
};

ForecastModel ForecastModel::fit(const Histories& histories, std::size_t horizon,
                                 const ConeOptions& options, std::size_t period) {
  ForecastModel model;
  model.pools_ = ErrorPools(options, horizon, 2);
  const auto [y, starts, futureTimes, named] = histories;
  if (options.sumsSeries()) refuseAs("invalid-option", "sum", "must be over steps");
  if (period > kMostColumns) refuseOption("period", "must be at most 2000000", period);
  requireOutcomes({y.data(), y.size(), 1}, options.sumsSteps() ? Range{} : options.shape.range);
  requireIndices("starts", starts, y.size() + 1);
  const std::size_t count = starts.empty() ? 1 : starts.size() - 1;
  if (!futureTimes.empty()) requireLength("futureTimes", futureTimes.size(), count * horizon);
  if (named) model.series_ = Labels(count);
  model.futureTimes_ = std::vector<double>(futureTimes.begin(), futureTimes.end());
  model.center_ = std::vector<double>(count * horizon);
  model.scales_ = std::vector<double>(count * horizon, 1.0);
  model.poolOf_ = std::vector<std::int32_t>(count);
  model.periods_ = std::vector<std::int32_t>(count);
  model.methods_ = std::vector<std::uint8_t>(count);

  const std::size_t horizons =
      std::max<std::size_t>(kLeastSpan, 1000 / std::max<std::size_t>(count, 1));
  const std::size_t lead = kLead * std::max<std::size_t>(horizon, 12);
  const std::size_t span = horizons * horizon;
  // Sparser backtests save time, as long as there are a thousand or so.
  const std::size_t most = std::max<std::size_t>(horizon / kBacktestsInHorizon, 1);
  const std::size_t stride = std::clamp<std::size_t>(y.size() / 1000, 1 + horizon / 500, most);
  for (std::size_t series = 0; series < count; ++series) {
    const std::size_t begin = starts.empty() ? 0 : starts[series];
    const std::size_t end = starts.empty() ? y.size() : starts[series + 1];
    if (end < begin) refuse("starts", "must not decrease", end, series + 1);
    model.fitSeries(series, y.subspan(begin, end - begin), {stride, span, lead}, period);
  }
  model.pools_.finish();
  return model;
}

void ForecastModel::fitSeries(std::size_t series, Values y, const Plan& plan, std::size_t period) {
  while (!y.empty() && std::isnan(y[0])) y = y.subspan(1);
  if (y.empty()) refuseAs("invalid-input", "y", "must have a number in each series", {}, series);
  const std::size_t length = y.size();
  std::size_t from = std::max(kLeastHistory, length / 5);
  if (length > plan.span) from = std::max(from, length - plan.span);
  from = std::min(from, length);
  // Periods are found again each time that the history has doubled, and for the forecast itself.
  Periods periods = findPeriods(y.first(from), period);
  for (std::size_t found = from; found < length;) {
    found = std::min(2 * found, length);
    const Periods next = findPeriods(y.first(found), period);
    if (next == periods) continue;
    replay(series, y, plan, periods, from, found);
    periods = next;
    from = found;
  }
  replay(series, y, plan, periods, from, length + 1);
}

// The backtests with cutoffs in [from, to) calibrate. The last cutoff of all is the forecast.
void ForecastModel::replay(std::size_t series, Values y, const Plan& plan, Periods periods,
                           std::size_t from, std::size_t to) {
  const std::size_t horizon = pools_.horizon();
  const ConeOptions& options = pools_.options();
  const Output center(&center_[series * horizon], horizon);
  const Output scales(&scales_[series * horizon], horizon);
  // A short series is backtested more densely, so that it learns its scale.
  const std::size_t stride = std::clamp<std::size_t>(from / 16, 1 + horizon / 500, plan.stride);
  const double memory = kMemory * std::max({horizon, std::size_t{12}});
  // The forecasters need several seasons before the first backtest, and nothing older.
  std::size_t first = from - std::min(from, plan.lead);
  std::size_t start =
      first - std::min(first, 8 * std::max({periods.first, periods.second, std::size_t{20}}));
  while (std::isnan(y[start])) --start;
  first = std::max(first, start + 1);
  Forecaster forecaster(y.subspan(start), periods, horizon, memory);
  RunningScale scale(horizon, stride, options.sumsSteps() ? 1 : periods.first);
  std::vector<double> outcomes(horizon);
  std::size_t seen = 0;
  std::size_t counted = start;
  std::size_t gap = horizon;
  for (std::size_t cutoff = first + (y.size() - first) % stride; cutoff < to; cutoff += stride) {
    forecaster.forecast(cutoff - start, center);
    for (; counted < cutoff; ++counted) seen += !std::isnan(y[counted]);
    const Range range = options.shape.range;
    double level = 0;
    for (std::size_t step = 0; step < horizon; ++step) {
      outcomes[step] = cutoff + step < y.size() ? y[cutoff + step] : std::nan("");
      center[step] = std::isnan(center[step]) ? 0 : std::clamp(center[step], -1e300, 1e300);
      if (!options.sumsSteps()) center[step] = std::clamp(center[step], range.min, range.max);
      level = std::max(level, std::abs(center[step]));
    }
    if (options.sumsSteps()) accumulate(center), accumulate(outcomes);
    std::int32_t pool = ErrorPools::kNoPool;
    if (scale.estimate(cutoff, scales) && seen >= kLeastHistory) {
      pool = scales[0] <= 1e-13 * level + 1e-300;
    }
    if (pool != 0) std::ranges::fill(scales, fallbackScale(level));
    scale.await(center, outcomes);
    poolOf_[series] = pool;
    if (cutoff < from || pool == ErrorPools::kNoPool) continue;
    pools_.add(pool, center, outcomes, scales, gap);
    gap = stride;
  }
  periods_[series] = static_cast<std::int32_t>(forecaster.seasonal() ? periods.first : 1);
  methods_[series] = static_cast<std::uint8_t>(forecaster.method());
}

Cones ForecastModel::predict(std::optional<double> alpha) const {
  return pools_.cones(center_, scales_, poolOf_, alpha);
}

void ForecastModel::state(Archive& archive) {
  pools_.state(archive, 2);
  archive.field("series", series_);
  archive.field("center", center_);
  archive.field("scales", scales_);
  archive.field("times", futureTimes_);
  archive.field("pools", poolOf_);
  archive.field("periods", periods_);
  archive.field("methods", methods_);
  pools_.requireFit(archive, scales_, poolOf_);
  requireFinite("center", center_);
  const std::size_t count = poolOf_.size();
  archive.require(center_.size() == scales_.size() && periods_.size() == count &&
                  methods_.size() == count && (!series_ || series_->size() == count) &&
                  (futureTimes_.empty() || futureTimes_.size() == center_.size()));
  for (const std::uint8_t method : methods_)
    archive.require(Method{method} <= Method::kCombination);
}

}  // namespace coverset
