#include "coverset/forecasts/forecast_conformal.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/forecasts/error_scale.h"

namespace coverset {
namespace {

// A scale comes from 0, 1, 2, 4 or 8 backtests, and each of these depths has a pair of pools.
constexpr std::size_t kDepths = 5;
constexpr std::size_t kMostReferences = 8;
// Where the series differ in their number of backtests, a depth needs this many to be used.
constexpr std::size_t kAmpleRows = 200;

constexpr std::size_t referencesAt(std::size_t depth) { return (std::size_t{1} << depth) / 2; }

// The backtests that may give a scale for one of a series' forecasts. They share no outcome with it
// or with each other. Earlier ones come first, nearest first, as they do for a new forecast.
struct References {
  std::array<std::int32_t, kMostReferences> rows{};
  std::size_t count = 0;

  // `place` is the series' end for a new forecast.
  References(const Timeline& timeline, const ErrorScale& scale, std::size_t horizon,
             std::size_t series, std::size_t place) {
    const std::size_t begin = timeline.begin(series);
    const std::size_t end = timeline.begin(series + 1);
    std::size_t apart = 0;
    const auto visit = [&](std::size_t other, std::size_t gap) {
      apart += gap;
      if (apart < horizon || !scale.usable(timeline.row(other))) return;
      rows[count++] = static_cast<std::int32_t>(timeline.row(other));
      apart = 0;
    };
    // A bound on the search keeps long runs of unusable rows from taking quadratic time.
    const std::size_t reach = 4 * kMostReferences * horizon;
    for (std::size_t i = place; i > begin && count < rows.size() && place - i < reach; --i) {
      visit(i - 1, i == end ? horizon : timeline.gap(i));
    }
    apart = 0;
    for (std::size_t i = place + 1; i < end && count < rows.size() && i - place < reach; ++i) {
      visit(i, timeline.gap(i));
    }
  }

  [[nodiscard]] Indices at(std::size_t depth) const { return {rows.data(), referencesAt(depth)}; }
};

void requireCodes(const char* field, Indices codes, std::size_t rows) {
  if (given(codes)) requireLength(field, codes.size(), rows);
  requireIndices(field, codes, kMostColumns);
}

}  // namespace

ForecastConformal ForecastConformal::calibrate(const Backtests& backtests,
                                               const ConeOptions& options, std::size_t stride) {
  const std::size_t rows = backtests.predictions.rows;
  ForecastConformal model;
  model.pools_ = ErrorPools(options, backtests.predictions.columns, 2 * kDepths);
  model.size_ = rows;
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
  const ErrorScale scale(predictions, y);
  typical_ = scale.typical();
  poolOf_ = std::vector<std::int32_t>(seriesCount);
  scales_ = std::vector<double>(seriesCount * steps, 1.0);
  std::vector<double> scales(steps, 1.0);
  const auto add = [&](std::size_t pool, std::size_t place, std::size_t gap) {
    const std::size_t row = timeline.row(place);
    pools_.add(pool, predictions.row(row), y.row(row), scales, gap);
  };
  if (seriesCount == 1) {
    poolOf_[0] = 2;
    for (std::size_t place = 0; place < y.rows; ++place) add(2, place, timeline.gap(place));
    return pools_.finish();
  }

  std::array<std::size_t, kDepths> rowsAt{};
  for (std::size_t series = 0; series < seriesCount; ++series) {
    for (std::size_t place = timeline.begin(series); place < timeline.begin(series + 1); ++place) {
      const References references(timeline, scale, steps, series, place);
      for (std::size_t depth = 1; depth < kDepths; ++depth) {
        rowsAt[depth] += references.count >= referencesAt(depth);
      }
    }
  }
  const std::size_t enough = std::min(kAmpleRows, std::max(rowsAt[1], seriesCount));
  std::array<bool, kDepths> used{};
  for (std::size_t series = 0; series < seriesCount; ++series) {
    const References latest(timeline, scale, steps, series, timeline.begin(series + 1));
    std::size_t depth = kDepths - 1;
    while (depth > 0 && (latest.count < referencesAt(depth) || rowsAt[depth] < enough)) --depth;
    used[depth] = true;
    poolOf_[series] = static_cast<std::int32_t>(2 * depth);
    if (depth > 0) scale.estimate(latest.at(depth), {&scales_[series * steps], steps});
  }

  for (std::size_t series = 0; series < seriesCount; ++series) {
    // The latest of the fullest rows stands for the series when a new one is predicted.
    std::size_t standing = 0;
    std::size_t fullest = 0;
    for (std::size_t place = timeline.begin(series); place < timeline.begin(series + 1); ++place) {
      const std::size_t row = timeline.row(place);
      std::size_t known = 0;
      for (const double outcome : y.row(row)) known += !std::isnan(outcome);
      if (known >= fullest) standing = place, fullest = known;
      const References references(timeline, scale, steps, series, place);
      for (std::size_t depth = 1; depth < kDepths; ++depth) {
        if (!used[depth] || references.count < referencesAt(depth)) continue;
        scale.estimate(references.at(depth), scales);
        const bool flat = fitScales(predictions.row(row), true, typical_, scales);
        add(2 * depth + flat, place, timeline.gap(place));
      }
    }
    if (fullest == 0) continue;
    add(fitScales(predictions.row(timeline.row(standing)), false, typical_, scales), standing,
        steps);
  }
  pools_.finish();
}

std::vector<double> ForecastConformal::summed(Matrix<const double> values, Indices series) const {
  const std::size_t steps = horizon();
  if (values.rows > 0) requireLength("predictions", values.columns, steps);
  requireSameUse("series", given(series), series_.has_value());
  if (given(series)) requireLength("series", series.size(), values.rows);
  const bool totals = pools_.options().sumsSeries();
  std::vector<double> sums((totals ? poolOf_.size() : values.rows) * steps);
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
  std::vector<double> center = summed(predictions, series);
  const std::size_t steps = horizon();
  std::vector<double> scales(center.size(), 1.0);
  std::vector<std::int32_t> pools(center.size() / steps);
  for (std::size_t row = 0; row < pools.size(); ++row) {
    const std::size_t code = pools_.options().sumsSeries() ? row : series.empty() ? 0 : series[row];
    const Output own(&scales[row * steps], steps);
    if (code < poolOf_.size()) {
      pools[row] = poolOf_[code];
      std::copy_n(&scales_[code * steps], steps, own.data());
    }
    if (poolOf_.size() > 1) {
      pools[row] += fitScales({&center[row * steps], steps}, pools[row] > 0, typical_, own);
    }
  }
  return pools_.cones(std::move(center), scales, pools, alpha);
}

void ForecastConformal::state(Archive& archive) {
  pools_.state(archive, 2 * kDepths);
  archive.count("size", size_, 0x7fffffff);
  archive.field("series", series_);
  archive.field("totals", totals_);
  archive.field("totalOf", totalOf_);
  archive.field("pools", poolOf_);
  archive.field("scales", scales_);
  archive.within("typical", typical_, 0);
  pools_.requireFit(archive, scales_, poolOf_);
  for (const std::int32_t pool : poolOf_) archive.require(pool % 2 == 0, "pools");
  requireIndices("totalOf", totalOf_, poolOf_.size());
  const std::size_t known = pools_.options().sumsSeries() ? totalOf_.size() : poolOf_.size();
  archive.require(known == (series_ ? series_->size() : 1), "series");
  archive.require(!totals_ || totals_->size() == poolOf_.size(), "totals");
}

}  // namespace coverset
