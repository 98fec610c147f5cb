// Mixtures of Gaussians, as a mixture density network gives them.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "coverset/base/error.h"
#include "coverset/base/simd/exp.h"
#include "coverset/distributions/distribution.h"
#include "coverset/distributions/mixture_level_set.h"
#include "coverset/distributions/solve.h"
#include "coverset/distributions/tails.h"

namespace coverset {
namespace {

class Mixture : public Distribution {
 public:
  Mixture(const Forecasts& forecasts, Use use)
      : forecasts_(forecasts), inLogs_(use != Use::kDensity) {}

  void select(std::size_t row) override {
    const Values weights = forecasts_.third.row(row);
    const Values sds = forecasts_.second.row(row);
    double total = 0;
    for (std::size_t k = 0; k < weights.size(); ++k) {
      if (!(sds[k] > 0)) refuse("distribution.sds", "must be above 0", sds[k], row, k);
      if (weights[k] < 0) refuse("distribution.weights", "must be 0 or more", weights[k], row, k);
      total += weights[k];
    }
    if (std::abs(total - 1) > 0.021) refuse("distribution.weights", "must sum to 1", total, row);
    components_.clear();
    for (std::size_t k = 0; k < weights.size(); ++k) {
      if (weights[k] == 0) continue;
      const double weight = weights[k] / total;
      const double peak = weight / sds[k];
      const double logPeak =
          std::isnormal(peak) ? std::log(peak) : std::log(weight) - std::log(sds[k]);
      components_.push_back(
          {forecasts_.first.row(row)[k], sds[k], weight, logPeak - 0.9189385332046727});
    }
  }

  Range position(double y) override {
    double below = 0;
    double above = 0;
    for (const Component& c : components_) {
      const double tail = std::erfc(std::abs(y - c.mean) / (c.sd * std::numbers::sqrt2));
      below += c.weight * (y < c.mean ? tail : 2 - tail);
      above += c.weight * (y < c.mean ? 2 - tail : tail);
    }
    const bool low = below < above;
    double logTwice = std::log(std::min(low ? below : above, 1.0));
    if (logTwice < -600) {
      logTwice =
          std::numbers::ln2 + (low ? logMassBetween(-kInfinity, y) : logMassBetween(y, kInfinity));
    }
    return low ? Range{logTwice, logTwice} : Range{-logTwice, -logTwice};
  }

  double outcomeAt(double target) override {
    // The mixture's quantile lies among its components' quantiles.
    if (std::abs(target) != lastDepth_) lastDeviate_ = normalDeviate(lastDepth_ = std::abs(target));
    Range span{kInfinity, -kInfinity};
    for (const Component& c : components_) {
      const double own = c.mean + c.sd * std::copysign(lastDeviate_, target);
      span = {std::min(span.min, own), std::max(span.max, own)};
    }
    const double sign = std::signbit(target) ? -1 : 1;
    const double outer = sign < 0 ? span.min : span.max;
    if (!(span.max - span.min < kInfinity)) return outer;
    const auto miss = [&](double y) { return sign * (position(y).min - target); };
    return solve(miss, sign < 0 ? span.max : span.min, outer, slackOf(target) / 4);
  }

  // Leaves each component's height, relative to the highest, in terms_.
  [[gnu::noinline]] double logDensity(double y) override {
    terms_.clear();
    for (const Component& c : components_) {
      const double z = (y - c.mean) / c.sd;
      terms_.push_back(c.logPeak - z * z / 2);
    }
    const double top = simd::largest<double>(terms_);
    return top == -kInfinity ? top
                             : top + std::log(simd::exponentiate<double>(terms_, top, terms_));
  }

  // That of a normal law whose peak is the mean of the components' peaks.
  double guessLevel(double depth) override {
    if (inLogs_) return Distribution::guessLevel(depth);
    double peak = 0;
    for (const Component& c : components_) peak += c.weight * logDensity(c.mean);
    return peak - depth + std::log1p(2 * std::min(depth, 1e3)) / 2;
  }

  double logSlope(double y) override {
    if (inLogs_) return NAN;
    logDensity(y);
    double height = 0;
    double slope = 0;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const Component& c = components_[k];
      height += terms_[k];
      slope += terms_[k] * (c.mean - y) / (c.sd * c.sd);
    }
    return slope / height;
  }

  void levelSet(double level, std::vector<Range>& pieces) override {
    search_.find(components_, level, pieces);
  }

  // By component: between two modes, F itself is too flat to subtract.
  double logMassBetween(double low, double high) override {
    if (const double mass = inLogs_ ? 0 : massBetween(low, high); mass > 1e-13)
      return std::log(mass);
    double total = -kInfinity;
    for (const Component& c : components_) {
      const auto at = [&](double y) { return normalPosition((y - c.mean) / c.sd); };
      total = logAdd(total, std::log(c.weight) + logBetween(at(low), at(high)));
    }
    return total;
  }

  // A narrow component can put a whole step of F between neighbouring doubles.
  [[nodiscard]] double rounding() const override { return 4e-16; }

 private:
  // Without the tails that are below 1e-29.
  [[nodiscard]] double massBetween(double low, double high) const {
    const auto tail = [](double x) { return x < 8 ? std::erfc(x) : 0; };
    double twice = 0;
    for (const Component& c : components_) {
      const double from = (low - c.mean) / (c.sd * std::numbers::sqrt2);
      const double to = (high - c.mean) / (c.sd * std::numbers::sqrt2);
      twice += c.weight * (tail(std::max(from, -to)) - tail(std::max(to, -from)));
    }
    return twice / 2;
  }

  Forecasts forecasts_;
  bool inLogs_;
  std::vector<Component> components_;
  std::vector<double> terms_;
  MixtureLevelSet search_;
  double lastDepth_ = -1;
  double lastDeviate_ = 0;
};

}  // namespace

std::unique_ptr<Distribution> makeMixture(const Forecasts& forecasts, Use use) {
  requireFinite("distribution.means", forecasts.first);
  requireFinite("distribution.sds", forecasts.second);
  requireFinite("distribution.weights", forecasts.third);
  return std::make_unique<Mixture>(forecasts, use);
}

}  // namespace coverset
