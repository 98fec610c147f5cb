#include "coverset/forecasts/forecast_conformal.h"

#include <algorithm>

#include "coverset/base/error.h"

namespace coverset {
namespace {

void requireCodes(const char* field, Indices codes, std::size_t rows) {
  if (given(codes)) requireLength(field, codes.size(), rows);
  requireIndices(field, codes, kMostColumns);
}

}  // namespace

ForecastConformal ForecastConformal::calibrate(const Backtests& backtests,
                                               const ConeOptions& options, std::size_t stride) {
  const std::size_t rows = backtests.predictions.rows;
  ForecastConformal model;
  model.pools_ = ErrorPools(options, backtests.predictions.columns, Panel::kPools);
  model.size_ = rows;
  model.calendar_ = Array<double>(backtests.calendar);
  requireLength("y", backtests.y.rows, rows);
  requireLength("y", backtests.y.columns, model.horizon());
  requireCodes("series", backtests.series, rows);
  requireCodes("totals", backtests.totals, rows);
  if (given(backtests.cutoffs)) requireLength("cutoffs", backtests.cutoffs.size(), rows);
  requireFinite("predictions", backtests.predictions);
  requireOutcomes(backtests.y, options.sum == Sum::kNone ? options.shape.range : Range{});

  const std::size_t seriesCount = codeCount(backtests.series);
  if (!backtests.series.empty()) model.series_ = Labels(seriesCount);
  const Timeline timeline(backtests, seriesCount, stride);
  if (!options.sumsSeries()) {
    model.pool(backtests, timeline, seriesCount);
    return model;
  }
  const std::size_t totalCount = codeCount(backtests.totals);
  if (!backtests.totals.empty()) model.totals_ = Labels(totalCount);
  model.totalOf_ = std::vector<std::int32_t>(seriesCount);
  for (std::size_t row = 0; row < backtests.totals.size(); ++row) {
    const std::size_t series = backtests.series.empty() ? 0 : backtests.series[row];
    model.totalOf_[series] = backtests.totals[timeline.row(timeline.begin(series))];
    if (model.totalOf_[series] != backtests.totals[row]) {
      refuseAs("invalid-input", "totals", "must be the same in every row of a series", {}, row);
    }
  }
  const SummedBacktests sums(backtests, timeline, model.totalOf_);
  model.pool(sums.view(), Timeline(sums.view(), totalCount, stride), totalCount);
  return model;
}

void ForecastConformal::pool(Backtests backtests, const Timeline& timeline,
                             std::size_t seriesCount) {
  const std::size_t steps = horizon();
  auto& predictions = backtests.predictions;
  auto& y = backtests.y;
  std::array<Array<double>, 2> running;
  for (std::size_t i = 0; i < 2 && pools_.options().sumsSteps(); ++i) {
    auto& values = i == 0 ? predictions : y;
    running[i] = Array<double>(values.flat());
    values.data = running[i].data();
    for (std::size_t row = 0; row < y.rows; ++row) accumulate({&running[i][row * steps], steps});
  }
  if (pools_.options().sum != Sum::kNone) requireOutcomes(y, pools_.options().shape.range);
  panel_ = Panel(predictions, y, timeline, seriesCount, pools_);
  pools_.finish();
}

std::vector<double> ForecastConformal::summed(Matrix<const double> values, Indices series) const {
  const std::size_t steps = horizon();
  if (values.rows > 0) requireLength("predictions", values.columns, steps);
  requireSameUse("series", given(series), series_.has_value());
  if (given(series)) requireLength("series", series.size(), values.rows);
  const bool totals = pools_.options().sumsSeries();
  std::vector<double> sums((totals ? panel_.size() : values.rows) * steps);
  std::vector<std::int32_t> seen(totalOf_.size());
  for (std::size_t row = 0; row < values.rows; ++row) {
    const std::size_t code = series.empty() ? 0 : series[row];
    if (totals && (code >= seen.size() || seen[code]++ > 0)) {
      refuseAs("invalid-input", "series", "a sum takes one forecast of each calibrated series", {},
               row);
    }
    double* sum = &sums[(totals ? totalOf_[code] : row) * steps];
    for (const double value : values.row(row)) *sum++ += value;
  }
  if (totals && values.rows != seen.size()) {
    refuse("predictions", "must have a row for each calibrated series, to sum them", values.rows);
  }
  for (std::size_t at = 0; at < sums.size() && pools_.options().sumsSteps(); at += steps) {
    accumulate({&sums[at], steps});
  }
  return sums;
}

Cones ForecastConformal::predict(Matrix<const double> predictions, Indices series,
                                 std::optional<double> alpha) const {
  requireFinite("predictions", predictions);
  Cones cones = conesFor(predictions, series, alpha, true);
  if (!panel_.grows() || pools_.options().shape.sides == Sides::kSymmetric) return cones;
  // One side's threshold may be negative, and a larger scale then moves its bound inward.
  const Cones steady = conesFor(predictions, series, alpha, false);
  for (std::size_t at = 0; at < cones.lower.size(); ++at) {
    cones.lower[at] = std::min(cones.lower[at], steady.lower[at]);
    cones.upper[at] = std::max(cones.upper[at], steady.upper[at]);
  }
  return cones;
}

Cones ForecastConformal::conesFor(Matrix<const double> predictions, Indices series,
                                  std::optional<double> alpha, bool grown) const {
  std::vector<double> center = summed(predictions, series);
  const std::size_t steps = horizon();
  std::vector<double> scales(center.size());
  std::vector<std::int32_t> pools(center.size() / steps);
  for (std::size_t row = 0; row < pools.size(); ++row) {
    const std::size_t code = pools_.options().sumsSeries() ? row : series.empty() ? 0 : series[row];
    pools[row] =
        panel_.scale(code, {&center[row * steps], steps}, grown, {&scales[row * steps], steps});
  }
  return pools_.cones(std::move(center), scales, pools, alpha);
}

void ForecastConformal::state(Archive& archive) {
  pools_.state(archive, Panel::kPools);
  archive.count("size", size_, 0x7fffffff);
  archive.field("series", series_);
  archive.field("totals", totals_);
  archive.field("totalOf", totalOf_);
  archive.field("calendar", calendar_);
  panel_.state(archive, pools_);
  requireIndices("totalOf", totalOf_, panel_.size());
  const std::size_t known = pools_.options().sumsSeries() ? totalOf_.size() : panel_.size();
  archive.require(known == (series_ ? series_->size() : 1), "series");
  archive.require(!totals_ || totals_->size() == panel_.size(), "totals");
}

}  // namespace coverset
