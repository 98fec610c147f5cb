// Simple forecasters that follow one series, and their combination. Each is exponential smoothing
// with fixed constants, of which the naive and the seasonal naive forecast are special cases. They
// are weighed by their errors so far, so no forecast depends on an outcome after its cutoff.
#pragma once

#include <vector>

#include "coverset/forecasts/period.h"

namespace coverset {

// The kind that has most of the weight, or the combination if none has.
enum class Method : std::uint8_t { kNaive, kSmoothing, kSeasonalNaive, kSeasonal, kCombination };

class Forecaster {
 public:
  // Starts at y[0], which must not be NaN. `memory` is how many steps its weights look back.
  Forecaster(Values y, Periods periods, std::size_t horizon, double memory);

  // Takes in the values before `cutoff`, and forecasts from it on. Cutoffs must increase.
  void forecast(std::size_t cutoff, Output center);

  // Of the latest forecast.
  [[nodiscard]] Method method() const;
  [[nodiscard]] bool seasonal() const { return weightOf_[2] + weightOf_[3] > 0.5; }

 private:
  struct Rule;
  struct Member {
    const Rule* rule;
    std::size_t period;
    double* season;
    // The errors of its forecasts, by the time of their outcome, modulo the horizon.
    double* due;
    double level;
    double trend;
    double transient;
    double loss;
  };

  void observe(Member& member, std::size_t cutoff) const;
  void project(const Member& member, Output path) const;

  Values y_;
  std::size_t horizon_;
  double keep_;
  std::size_t now_ = 0;
  std::vector<Member> members_;
  std::vector<double> room_;
  double weightOf_[4] = {};
};

}  // namespace coverset
