#include "coverset/forecasts/panel.h"

#include <algorithm>
#include <cmath>

#include "coverset/forecasts/error_scale.h"

namespace coverset {
namespace {

// A scale comes from 0, 1, 2, 4 or 8 backtests, and each of these depths has a pair of pools.
constexpr std::size_t kDepths = 5;
// The last pair is for scales from the first steps of overlapping backtests.
constexpr std::size_t kEarly = kDepths;
constexpr std::size_t kMostReferences = 8;
// Where the series differ in their number of backtests, a depth needs this many to be used.
constexpr std::size_t kAmpleRows = 200;
// A larger ratio of levels tells of forecasts near 0, and not of growth.
constexpr double kMostGrowth = 10;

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
};

// The latest of a series' fullest rows, which stands for it, or its end if none has an outcome.
std::size_t standingPlace(Matrix<const double> y, const Timeline& timeline, std::size_t series) {
  std::size_t standing = timeline.begin(series + 1);
  std::size_t fullest = 1;
  for (std::size_t place = timeline.begin(series); place < timeline.begin(series + 1); ++place) {
    std::size_t known = 0;
    for (const double outcome : y.row(timeline.row(place))) known += !std::isnan(outcome);
    if (known < fullest) continue;
    standing = place;
    fullest = known;
  }
  return standing;
}

}  // namespace

Panel::Panel(Matrix<const double> predictions, Matrix<const double> y, const Timeline& timeline,
             std::size_t seriesCount, ErrorPools& pools)
    : poolOf_(seriesCount), scales_(seriesCount * y.columns, 1.0) {
  const std::size_t steps = y.columns;
  std::vector<double> scales(steps, 1.0);
  const ErrorScale scale(predictions, y);
  levels_ = std::vector<double>(seriesCount);
  if (seriesCount == 1) {
    poolOf_[0] = 2;
    power_ = scale.cautiousPower(timeline);
    for (std::size_t place = 0; place < y.rows; ++place) {
      const std::size_t row = timeline.row(place);
      pools.add(2, predictions.row(row), y.row(row), scales, timeline.gap(place));
      levels_[0] += levelOf(predictions.row(row)) / y.rows;
    }
    return;
  }
  typical_ = scale.typical();
  power_ = scale.power(timeline, seriesCount);
  const auto add = [&](std::size_t depth, std::size_t place, std::size_t gap) {
    const std::size_t row = timeline.row(place);
    const bool flat = fitScales(predictions.row(row), depth > 0, typical_, scales);
    pools.add(2 * depth + flat, predictions.row(row), y.row(row), scales, gap);
  };

  std::array<std::size_t, kDepths + 1> rowsAt{};
  std::vector<std::int32_t> standing(seriesCount);
  std::vector<double> early(seriesCount, -1.0);
  for (std::size_t series = 0; series < seriesCount; ++series) {
    const std::size_t begin = timeline.begin(series);
    const std::size_t end = timeline.begin(series + 1);
    const std::size_t own = standingPlace(y, timeline, series);
    standing[series] = static_cast<std::int32_t>(own);
    if (own < end) early[series] = scale.early(timeline, begin, own);
    rowsAt[kEarly] += early[series] >= 0;
    for (std::size_t place = begin; place < end; ++place) {
      if (!scale.usable(timeline.row(place))) continue;
      const References references(timeline, scale, steps, series, place);
      for (std::size_t depth = 1; depth < kDepths; ++depth) {
        rowsAt[depth] += references.count >= referencesAt(depth);
      }
    }
  }

  const std::size_t enough = std::min(kAmpleRows, std::max(rowsAt[1], seriesCount));
  const bool earlyOpen = rowsAt[kEarly] >= std::min(kAmpleRows, seriesCount);
  std::array<bool, kDepths + 1> used{};
  for (std::size_t series = 0; series < seriesCount; ++series) {
    const std::size_t end = timeline.begin(series + 1);
    const References latest(timeline, scale, steps, series, end);
    const Output own(&scales_[series * steps], steps);
    std::size_t depth = kDepths - 1;
    while (depth > 0 && (latest.count < referencesAt(depth) || rowsAt[depth] < enough)) --depth;
    // All series may have had one calm stretch together. A second backtest guards against that.
    const std::size_t count = std::min(latest.count, referencesAt(std::max<std::size_t>(depth, 2)));
    for (std::size_t i = 0; i < count; ++i) {
      levels_[series] += levelOf(predictions.row(latest.rows[i])) / count;
    }
    if (depth > 0) {
      scale.estimate({latest.rows.data(), count}, referencesAt(depth), own);
    } else if (earlyOpen && early[series] >= 0) {
      // From as many rows as the standing one had before it.
      const double size =
          scale.early(timeline, timeline.begin(series) + end - standing[series], end);
      if (size >= 0) depth = kEarly;
      std::ranges::fill(own, std::abs(size));
    }
    used[depth] = true;
    poolOf_[series] = static_cast<std::int32_t>(2 * depth);
  }

  for (std::size_t series = 0; series < seriesCount; ++series) {
    const std::size_t end = timeline.begin(series + 1);
    for (std::size_t place = timeline.begin(series); place < end; ++place) {
      const References references(timeline, scale, steps, series, place);
      for (std::size_t depth = 1; depth < kDepths; ++depth) {
        if (!used[depth] || references.count < referencesAt(depth)) continue;
        scale.estimate({references.rows.data(), referencesAt(depth)}, referencesAt(depth), scales);
        add(depth, place, timeline.gap(place));
      }
    }
    if (static_cast<std::size_t>(standing[series]) == end) continue;
    add(0, standing[series], steps);
    if (used[kEarly] && early[series] >= 0) {
      std::ranges::fill(scales, early[series]);
      add(kEarly, standing[series], steps);
    }
    pools.endSeries();
  }
}

std::int32_t Panel::scale(std::size_t series, Values predictions, bool grown, Output scales) const {
  const bool known = series < size();
  std::copy_n(&scales_[known ? series * scales.size() : 0], scales.size(), scales.data());
  const std::int32_t pool = known ? poolOf_[series] : 0;
  if (grown && pool > 0 && grows() && levels_[series] > 0) {
    const double growth = std::clamp(levelOf(predictions) / levels_[series], 1.0, kMostGrowth);
    const double factor = std::exp(power_ * std::log(growth));
    for (double& own : scales) own *= factor;
  }
  return size() == 1 ? pool : pool + fitScales(predictions, pool > 0, typical_, scales);
}

void Panel::state(Archive& archive, const ErrorPools& pools) {
  archive.field("pools", poolOf_);
  archive.field("scales", scales_);
  archive.within("typical", typical_, 0);
  archive.optional("power", power_, 0.0);
  if (power_ > 0) archive.field("levels", levels_);
  archive.require(power_ == 0 || (power_ <= 1 && levels_.size() == size()), "power");
  pools.requireFit(archive, scales_, poolOf_);
  archive.require(size() > 0, "pools");
  for (const std::int32_t pool : poolOf_) archive.require(pool % 2 == 0, "pools");
}

}  // namespace coverset
