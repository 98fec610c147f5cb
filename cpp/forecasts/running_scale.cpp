#include "coverset/forecasts/running_scale.h"

#include <algorithm>
#include <cmath>

namespace coverset {
namespace {

// These affect only widths. They were chosen on simulations and the training parts of the M4
// series. How far back each mean looks, in horizons, or for the season in periods.
constexpr double kStepMemory = 12;
constexpr double kRoughnessMemory = 2;
constexpr double kSeasonMemory = 20;
// How much of each factor counts.
constexpr double kOnRoughness = 0.35;
constexpr double kOnSeason = 0.75;
constexpr double kOnLevel = 0.5;
constexpr double kLargestRatio = 12;
// A step's own errors are trusted by half when this many are independent, for each step ahead.
constexpr double kDoubt = 0.3;
// Until then, errors are taken to grow as this power of the step.
constexpr double kGrowth = 0.4;
// A place in the season starts as usual, with the weight of this many periods.
constexpr double kSeasonPrior = 3;

}  // namespace

void RunningScale::Mean::add(double next, double most) {
  weight = std::max(1.0, std::min(weight + 1, most));
  value += (next - value) / weight;
}

RunningScale::RunningScale(std::size_t horizon, std::size_t stride, std::size_t period,
                           bool relative)
    : horizon_(horizon),
      stride_(stride),
      kept_((horizon + stride - 1) / stride),
      awaited_(kept_ * horizon),
      means_(horizon + period),
      seasonTotal_(period),
      relative_(relative) {
  for (std::size_t i = horizon; i < means_.size(); ++i) means_[i] = {1, kSeasonPrior * kept_};
}

void RunningScale::observe(double y) {
  const double span = std::max<std::size_t>(means_.size() - horizon_, 8);
  // Counts may grow out of their zeros.
  unproven_ = std::max(unproven_ - 1, y > 0 ? 0 : y == 0 ? span : 1e18);
  level_.add(y, span);
}

// A forecast may be near 0 where the series is not.
double RunningScale::unit(double center) const {
  return relative_ ? std::max(center, level_.value) : 1;
}

bool RunningScale::estimate(std::size_t cutoff, Values center, Output sizes, Output factors) {
  const std::size_t period = means_.size() - horizon_;
  Mean* const seasons = &means_[horizon_];
  const double span = std::max<double>(horizon_, 12) / stride_;
  for (std::size_t step = 0; step < horizon_ && step / stride_ < made_; ++step) {
    const std::size_t age = step / stride_ + 1;
    const double error = awaited_[(made_ - age) % kept_ * horizon_ + step];
    if (std::isnan(error)) continue;
    Mean& mean = means_[step];
    if (mean.value > 0) {
      const double ratio = std::min(error / mean.value, kLargestRatio);
      Mean& season = seasons[(cutoff - age * stride_ + step) % period];
      roughness_.add(ratio / season.value * seasonTotal_ / period,
                     kRoughnessMemory * span * horizon_);
      seasonTotal_ -= season.value;
      season.add(std::max(ratio, 0.1), kSeasonMemory * kept_);
      seasonTotal_ += season.value;
    }
    mean.add(error, kStepMemory * span);
  }
  pastLevel_.add(level_.value, kStepMemory * span);

  // A step with few independent errors leans on the step before, as if the series wandered.
  double size = 0;
  double overall = 0;
  double arrived = 0;
  for (std::size_t step = 0; step < horizon_; ++step) {
    const auto [value, weight] = means_[step];
    const double independent = weight * std::min(1.0, stride_ / (step + 1.0));
    const double trust = arrived > 0 ? independent / (independent + kDoubt * step) : 1;
    size *= 1 + kGrowth / std::max<double>(step, 1);
    sizes[step] = size += trust * (value - size);
    overall += size / horizon_;
    arrived += weight;
  }
  const double roughness = 1 + kOnRoughness * (roughness_.value - 1);
  const double growth = unproven_ == 0 ? std::min(level_.value / pastLevel_.value, 4.0) : 1;
  const double factor = 1 + kOnLevel * (growth - 1);
  for (std::size_t step = 0; step < horizon_; ++step) {
    sizes[step] = (sizes[step] + 0.01 * overall) * roughness;
    const double season = seasons[(cutoff + step) % period].value * period / seasonTotal_;
    factors[step] = (relative_ ? unit(center[step]) : factor) * (1 + kOnSeason * (season - 1));
  }
  return arrived > 0;
}

void RunningScale::await(Values center, Values y) {
  double* errors = &awaited_[made_++ % kept_ * horizon_];
  for (std::size_t step = 0; step < horizon_; ++step) {
    errors[step] = std::min(std::abs(y[step] - center[step]) / unit(center[step]), 1e150);
  }
}

}  // namespace coverset
