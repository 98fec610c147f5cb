#include "coverset/forecasts/running_scale.h"

#include <algorithm>
#include <cmath>

namespace coverset {
namespace {

// These affect only widths. They were chosen on the training parts of the M4 series.
// How far back each mean looks, in horizons, or for the season in periods.
constexpr double kStepMemory = 12;
constexpr double kRoughnessMemory = 2;
constexpr double kSeasonMemory = 20;
// How much of each factor counts.
constexpr double kOnRoughness = 0.35;
constexpr double kOnSeason = 0.75;
constexpr double kLargestRatio = 12;
// A step's own errors are trusted by half when this many are independent, for each step ahead.
constexpr double kDoubt = 0.3;

}  // namespace

void RunningScale::Mean::add(double next, double most) {
  weight = std::min(weight + 1, std::max(most, 1.0));
  value += (next - value) / weight;
}

RunningScale::RunningScale(std::size_t horizon, std::size_t stride, std::size_t period)
    : horizon_(horizon),
      stride_(stride),
      kept_((horizon + stride - 1) / stride),
      awaited_(kept_ * horizon),
      means_(horizon + period) {
  for (std::size_t i = horizon; i < means_.size(); ++i) means_[i] = {1, static_cast<double>(kept_)};
}

bool RunningScale::estimate(std::size_t cutoff, Output scales) {
  const std::size_t period = means_.size() - horizon_;
  Mean* const seasons = &means_[horizon_];
  const double perStep = 1.0 / stride_;
  const double span = std::max<double>(horizon_, 12);
  for (std::size_t step = 0; step < horizon_ && step / stride_ < made_; ++step) {
    const std::size_t age = step / stride_ + 1;
    const double error = awaited_[(made_ - age) % kept_ * horizon_ + step];
    if (std::isnan(error)) continue;
    Mean& mean = means_[step];
    if (mean.value > 0) {
      const double ratio = std::min(error / mean.value, kLargestRatio);
      Mean& season = seasons[(cutoff - age * stride_ + step) % period];
      roughness_.add(ratio / season.value, kRoughnessMemory * span * horizon_ * perStep);
      if (period > 1) season.add(std::max(ratio, 0.1), kSeasonMemory * kept_);
    }
    mean.add(error, kStepMemory * span * perStep);
  }
  if (means_[0].weight == 0) return false;

  // A step with few independent errors leans on the step before, as if the series wandered.
  double overall = 0;
  double size = 0;
  for (std::size_t step = 0; step < horizon_; ++step) {
    const auto [value, weight] = means_[step];
    const double independent = weight * std::min(1.0, stride_ / (step + 1.0));
    const double trust = step == 0 ? 1 : independent / (independent + kDoubt * step);
    const double grown = step == 0 ? 0 : size * (1 + 0.4 / step);
    size = grown + trust * (value - grown);
    scales[step] = size * (1 + 0.5 / (1 + independent));
    overall += size / horizon_;
  }
  const double roughness = 1 + kOnRoughness * (roughness_.value - 1);
  for (std::size_t step = 0; step < horizon_; ++step) {
    const double season = 1 + kOnSeason * (seasons[(cutoff + step) % period].value - 1);
    scales[step] = (scales[step] + 0.01 * overall) * roughness * season;
  }
  return true;
}

void RunningScale::await(Values center, Values y) {
  double* errors = &awaited_[made_++ % kept_ * horizon_];
  for (std::size_t step = 0; step < horizon_; ++step) {
    errors[step] = std::min(std::abs(y[step] - center[step]), 1e250);
  }
}

}  // namespace coverset
