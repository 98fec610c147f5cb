#include "coverset/forecasts/forecast_model.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/forecasts/replay.h"

namespace coverset {
namespace {

// Many series need few backtests each, and recent ones are the best guide.
constexpr double kAmpleBacktests = 1000;
constexpr double kLeastHorizons = 6;
constexpr double kBacktestsInHorizon = 5;

// Forecasts of larger values could overflow.
constexpr double kLargest = 1e100;

}  // namespace

ForecastModel ForecastModel::fit(const Histories& histories, std::size_t horizon,
                                 const ConeOptions& options, std::size_t period) {
  ForecastModel model;
  model.pools_ = ErrorPools(options, horizon, 2);
  const auto [y, starts, futureTimes, named] = histories;
  if (options.sumsSeries()) refuseAs("invalid-option", "sum", "must be over steps");
  if (period > kMostColumns) refuseOption("period", "must be at most 2000000", period);
  const Range range = options.sumsSteps() ? Range{} : options.shape.range;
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

  const double horizons = std::max(kLeastHorizons, kAmpleBacktests / std::max<double>(count, 1));
  const ReplayPlan plan{.stride = static_cast<std::size_t>(
                            std::min(y.size() / kAmpleBacktests, horizon / kBacktestsInHorizon)),
                        .span = static_cast<std::size_t>(horizons * horizon),
                        .period = period};
  for (std::size_t series = 0; series < count; ++series) {
    std::size_t begin = starts.empty() ? 0 : starts[series];
    const std::size_t end = starts.empty() ? y.size() : starts[series + 1];
    for (std::size_t t = begin; t < end; ++t) {
      const bool vast = std::abs(y[t]) > kLargest;
      if (!vast && !(y[t] < range.min) && !(y[t] > range.max)) continue;
      refuse(
          "y",
          vast ? "must be a finite number, within 1e100 of 0" : "must lie inside the range option",
          y[t], count > 1 ? series : t, count > 1 ? t - begin : kNowhere);
    }
    while (begin < end && std::isnan(y[begin])) ++begin;
    // A series with no values gets the whole range.
    Replayed made;
    if (begin < end) {
      made = replay(y.subspan(begin, end - begin), plan, model.pools_,
                    {&model.center_[series * horizon], horizon},
                    {&model.scales_[series * horizon], horizon});
    }
    model.poolOf_[series] = made.pool;
    model.periods_[series] = static_cast<std::int32_t>(made.period);
    model.methods_[series] = static_cast<std::uint8_t>(made.method);
  }
  model.pools_.finish();
  return model;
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
