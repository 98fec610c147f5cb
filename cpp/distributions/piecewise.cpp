// Quantile forecasts and samples. F is linear between the sorted values, jumps where they tie, and
// has exponential tails past the extremes. The i-th of m samples stands at level i / (m + 1).
#include <algorithm>
#include <cmath>
#include <numbers>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/distributions/distribution.h"
#include "coverset/distributions/tails.h"

namespace coverset {
namespace {

class Piecewise : public Distribution {
 public:
  Piecewise(const Forecasts& forecasts, Use use) : forecasts_(forecasts) {
    const std::size_t count = forecasts.first.columns;
    const bool samples = forecasts.family == Family::kSamples;
    const std::size_t knots = samples && use != Use::kCdf
                                  ? std::min<std::size_t>(count, 2 * std::sqrt(count) + 1)
                                  : count;
    sorted_ = std::vector<double>(count);
    ranks_ = std::vector<std::int32_t>(knots);
    levels_ = values_ = std::vector<double>(knots);
    for (std::size_t k = 0; k < knots; ++k) {
      ranks_[k] = knots == 1 ? 0 : std::round(k * (count - 1.0) / (knots - 1));
      levels_[k] = samples ? (ranks_[k] + 1.0) / (count + 1) : forecasts.levels[k];
    }
    logLowTail_ = std::log(levels_.front());
    logHighTail_ = std::log1p(-levels_.back());
    logOddsSpan_ =
        std::log(levels_.back() / (1 - levels_.back())) - std::log(levels_[0] / (1 - levels_[0]));
  }

  void select(std::size_t row) override {
    std::ranges::copy(forecasts_.first.row(row), sorted_.begin());
    sortValues(sorted_);
    for (std::size_t k = 0; k < values_.size(); ++k) values_[k] = sorted_[ranks_[k]];
    const double spread = values_.back() - values_.front();
    if (spread == kInfinity) refuse("distribution.values", "must span a finite range", spread, row);
    // The scale of the logistic law with these extremes.
    const double fallback = forecasts_.tailScale > 0 ? 0 : fallbackScale(values_[0]);
    scale_ = std::max(spread > 0 ? spread / logOddsSpan_ : fallback, forecasts_.tailScale);
    scale_ =
        std::clamp(scale_, std::numeric_limits<double>::min(), std::numeric_limits<double>::max());
  }

  Range position(double y) override {
    const auto [below, upTo] = locate(y);
    if (below < upTo)
      return {positionOfProbability(levels_[below]), positionOfProbability(levels_[upTo - 1])};
    double at = 0;
    if (below == 0) {
      at = fromLogTail(logLowTail_ - (values_.front() - y) / scale_);
    } else if (below == values_.size()) {
      at = -fromLogTail(logHighTail_ - (y - values_.back()) / scale_);
    } else {
      const double share = (y - values_[below - 1]) / (values_[below] - values_[below - 1]);
      at =
          positionOfProbability(levels_[below - 1] + share * (levels_[below] - levels_[below - 1]));
    }
    return {at, at};
  }

  double outcomeAt(double position) override {
    const double level = probabilityOfPosition(position);
    if (level <= levels_.front())
      return values_.front() - scale_ * std::max(logLowTail_ - logBelow(position), 0.0);
    if (level >= levels_.back())
      return values_.back() + scale_ * std::max(logHighTail_ - logBelow(-position), 0.0);
    const std::size_t k = countBelow(levels_, level);
    const double share = (level - levels_[k - 1]) / (levels_[k] - levels_[k - 1]);
    return values_[k - 1] + share * (values_[k] - values_[k - 1]);
  }

  double logDensity(double y) override {
    const auto [below, upTo] = locate(y);
    if (upTo - below > 1) return kInfinity;
    // A knot takes the denser side, so that level sets are closed.
    if (below < upTo) return std::max(logHeight(below), logHeight(upTo));
    return logHeight(below) - std::max({values_.front() - y, y - values_.back(), 0.0}) / scale_;
  }

  void levelSet(double level, std::vector<Range>& pieces) override {
    for (std::size_t k = 0; k <= values_.size(); ++k) {
      const double height = logHeight(k);
      if (height < level) continue;
      const double reach = scale_ * (height - level);
      pieces.push_back({k == 0 ? values_[0] - reach : values_[k - 1],
                        k == values_.size() ? values_.back() + reach : values_[k]});
    }
  }

 private:
  // How many knots are below y, and how many are at or below it.
  [[nodiscard]] std::pair<std::size_t, std::size_t> locate(double y) const {
    const std::size_t below = countBelow(values_, y);
    std::size_t upTo = below;
    while (upTo < values_.size() && values_[upTo] == y) ++upTo;
    return {below, upTo};
  }

  // The log density just below knot k; for a tail, at its inner end.
  [[nodiscard]] double logHeight(std::size_t k) const {
    if (k == 0 || k == values_.size())
      return (k == 0 ? logLowTail_ : logHighTail_) - std::log(scale_);
    return std::log(levels_[k] - levels_[k - 1]) - std::log(values_[k] - values_[k - 1]);
  }

  static double fromLogTail(double logTail) {
    return logTail < -std::numbers::ln2 ? logTail + std::numbers::ln2
                                        : positionOfProbability(std::exp(logTail));
  }

  Forecasts forecasts_;
  std::vector<double> sorted_;
  std::vector<std::int32_t> ranks_;
  std::vector<double> levels_;
  std::vector<double> values_;
  double logLowTail_;
  double logHighTail_;
  double logOddsSpan_;
  double scale_ = 1;
};

}  // namespace

std::unique_ptr<Distribution> makePiecewise(const Forecasts& forecasts, Use use) {
  requireFinite("distribution.values", forecasts.first);
  const Values levels = forecasts.levels;
  for (std::size_t k = 0; k < levels.size(); ++k) {
    if (!(levels[k] > (k == 0 ? 0 : levels[k - 1]) && levels[k] < 1)) {
      refuse("distribution.levels", "must increase, between 0 and 1", levels[k], kNowhere, k);
    }
  }
  return std::make_unique<Piecewise>(forecasts, use);
}

}  // namespace coverset
