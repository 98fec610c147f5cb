// Puts the errors of series of unlike size on one scale, so that they can be pooled.
//
// Each error is divided by a scale from the series' other backtests, which share no outcome with
// it. A new forecast takes its scale from equally many, so its score has the same law. The one
// exception is that it takes two where they took one: a steadier scale, which covers a little more.
//
// Where errors grow with the forecasts, a new one that is larger than those that gave its scale is
// widened to match. It is never narrowed, so this can only add coverage.
//
// Each way of finding a scale has its own pools. A series whose backtests all overlap is scaled by
// their first steps, and one with none by the size of its forecast. There each series has one row.
#pragma once

#include "coverset/forecasts/backtests.h"
#include "coverset/forecasts/error_pools.h"

namespace coverset {

class Panel {
 public:
  static constexpr std::size_t kPools = 12;

  Panel() = default;
  // Adds the backtests to `pools`. One series alone needs no scale.
  Panel(Matrix<const double> predictions, Matrix<const double> y, const Timeline& timeline,
        std::size_t seriesCount, ErrorPools& pools);

  [[nodiscard]] std::size_t size() const { return poolOf_.size(); }
  [[nodiscard]] bool grows() const { return power_ > 0; }
  // Writes a new forecast's scales and returns its pool. A series from size() on is a new one.
  // With `grown`, they allow for errors that grow with the forecast.
  std::int32_t scale(std::size_t series, Values predictions, bool grown, Output scales) const;

  void state(Archive& archive, const ErrorPools& pools);

 private:
  // Each series' even pool and its scale at each step.
  std::vector<std::int32_t> poolOf_;
  std::vector<double> scales_;
  double typical_ = 1;
  // Errors follow this power of the level. If it is not 0, the level behind each series' scale.
  double power_ = 0;
  std::vector<double> levels_;
};

}  // namespace coverset
