// Intervals for each step of anyone's forecasts, from their backtests.
//
// One series is calibrated step by step, as split conformal is: errors 1..9 at a step give +-9 at
// alpha 0.1. Several series are scaled and pooled, as panel.h describes.
//
// The promise assumes that scaled errors are exchangeable across series and time. It is an average
// over the series, and not one for each.
#pragma once

#include "coverset/forecasts/panel.h"

namespace coverset {

class ForecastConformal final : public Saveable {
 public:
  static constexpr const char* kKind = "ForecastConformal";

  // `stride`, if not 0, is the number of steps between a series' rows when there are no cutoffs.
  static ForecastConformal calibrate(const Backtests& backtests, const ConeOptions& options = {},
                                     std::size_t stride = 0);

  [[nodiscard]] std::size_t horizon() const { return pools_.horizon(); }

  // A series that calibration did not see has any code past those that it did. A sum over series
  // needs one row for each series of a total, and gives a cone for each total, in their order.
  [[nodiscard]] Cones predict(Matrix<const double> predictions, Indices series = {},
                              std::optional<double> alpha = {}) const;
  // Rows of forecasts or outcomes, summed as the cones of `predict` are.
  [[nodiscard]] std::vector<double> summed(Matrix<const double> values, Indices series) const;

  void state(Archive& archive) override;

 private:
  [[nodiscard]] Cones conesFor(Matrix<const double> predictions, Indices series,
                               std::optional<double> alpha, bool grown) const;

  void pool(Backtests backtests, const Timeline& timeline, std::size_t seriesCount);

  ErrorPools pools_;
  std::size_t size_ = 0;
  std::optional<Labels> series_;
  std::optional<Labels> totals_;
  // For a sum over series, each series' total. The totals are then the series of what follows.
  std::vector<std::int32_t> totalOf_;
  Panel panel_;
  Array<double> calendar_;
};

}  // namespace coverset
