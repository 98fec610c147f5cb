// Forecasts with their cones, from the series alone.
//
// It replays each series, and pools the scaled errors of the latest backtests by step. The promise
// assumes that they are exchangeable with those to come.
#pragma once

#include "coverset/forecasts/error_pools.h"
#include "coverset/forecasts/forecaster.h"

namespace coverset {

struct Histories {
  // The series end to end, oldest first and evenly spaced. NaN is a gap.
  Values y;
  // Series i runs from starts[i] to starts[i + 1]. Without them there is one.
  Indices starts = {};
  // Kept for the caller: the time of each step of each series' forecast.
  Values futureTimes = {};
  // Whether a save names the series.
  bool named = false;
};

class ForecastModel final : public Saveable {
 public:
  static constexpr const char* kKind = "ForecastModel";

  // A period of 0 is found for each series, and 1 means none. Only steps can be summed.
  static ForecastModel fit(const Histories& histories, std::size_t horizon,
                           const ConeOptions& options = {}, std::size_t period = 0);

  // A cone for each series, from the step after its last entry.
  [[nodiscard]] Cones predict(std::optional<double> alpha = {}) const;

  [[nodiscard]] Method method(std::size_t series) const { return Method{methods_[series]}; }
  // 1 for none.
  [[nodiscard]] Indices periods() const { return periods_; }

  void state(Archive& archive) override;

 private:
  ErrorPools pools_;
  std::optional<Labels> series_;
  std::vector<double> center_;
  std::vector<double> scales_;
  std::vector<double> futureTimes_;
  std::vector<std::int32_t> poolOf_;
  std::vector<std::int32_t> periods_;
  std::vector<std::uint8_t> methods_;
};

}  // namespace coverset
