// Past forecasts beside their outcomes, put in order of series and time.
#pragma once

#include "coverset/forecasts/cones.h"

namespace coverset {

// A row is one forecast, and a column one step ahead.
struct Backtests {
  Matrix<const double> predictions;
  // NaN for an outcome that has not arrived.
  Matrix<const double> y;
  // Each row's series, numbered from 0. Without them there is one series.
  Indices series = {};
  // When each forecast was made, in steps. Without them a series' rows are oldest first, and the
  // outcomes that they share show how far apart they are.
  Indices cutoffs = {};
  // For a sum over series, the total that each row's series belongs to. Without them there is one.
  Indices totals = {};
  // Kept for the caller, in saves too: how its times map to steps.
  Values calendar = {};
};

class Timeline {
 public:
  // `stride`, if not 0, is the number of steps between a series' rows when there are no cutoffs.
  Timeline(const Backtests& backtests, std::size_t seriesCount, std::size_t stride);

  // A series has the places from begin(series) to begin(series + 1), oldest first.
  [[nodiscard]] std::size_t begin(std::size_t series) const { return starts_[series]; }
  [[nodiscard]] std::size_t row(std::size_t place) const { return rows_[place]; }
  // Steps since the series' previous backtest. The horizon stands for any more, and for none.
  [[nodiscard]] std::size_t gap(std::size_t place) const { return gaps_[place]; }

 private:
  void findGaps(const Backtests& backtests, std::size_t stride);

  std::vector<std::int32_t> starts_;
  std::vector<std::int32_t> rows_;
  std::vector<std::int32_t> gaps_;
};

// The backtests of totals over series. Rows are matched by cutoff, or else counted back from each
// series' latest. A cutoff that some series of a total lacks is left out.
class SummedBacktests {
 public:
  // `totalOf` has each series' total.
  SummedBacktests(const Backtests& parts, const Timeline& timeline, Indices totalOf);

  [[nodiscard]] Backtests view() const;

 private:
  std::size_t horizon_;
  std::vector<double> predictions_;
  std::vector<double> y_;
  std::vector<std::int32_t> totals_;
  std::vector<std::int32_t> cutoffs_;
};

// One more than the largest code, or 1 without any.
std::size_t codeCount(Indices codes);

}  // namespace coverset
