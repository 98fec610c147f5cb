#include "coverset/forecasts/replay.h"

#include <algorithm>
#include <cmath>

#include "coverset/forecasts/running_scale.h"

namespace coverset {
namespace {

// With fewer values than this, a forecast gets the whole range and a backtest does not count.
constexpr std::size_t kLeastHistory = 5;
// The first share of a series only teaches.
constexpr double kTeaching = 0.2;
// In horizons of at least 12 steps: the stretch that teaches the weights and the scale before the
// first backtest, and how far back the weights look.
constexpr std::size_t kLead = 16;
constexpr double kMemory = 4;
// In such horizons or in periods: how long a forecaster is still getting better.
constexpr std::size_t kYouth = 10;
// In periods: when a season has been learnt well enough to calibrate.
constexpr std::size_t kSettled = 2;
// Periods are found again each time that the history has grown by this factor.
constexpr double kRefind = 1.4;
// A period that is found after this share of the series leaves few backtests of its own.
constexpr double kLate = 0.7;
// In fewer periods than this, one could hardly have been found sooner. Backtests in the last two
// fifths of so short a series are told it, or none would be of the forecaster that is used.
constexpr std::size_t kPlainly = 4;
// Overlapping backtests do not all miss together. In simulations of wandering and of smoothly
// trending series, counting them as this much farther apart still covers.
constexpr std::size_t kFartherApart = 2;
// A series grows if its second half is larger than its first by this factor.
constexpr double kGrown = 1.1;
// The log likelihood by which steady amounts must fit its growth better than steady shares do.
constexpr double kClearlyLinear = 2;
// Where a usual change is a larger share than this, shares are too wild a measure.
constexpr double kWildShare = 0.4;
// Forecasts fall ever farther behind a series that compounds, which its backtests show late. So the
// cone widens by the growth that is due, up to this share.
constexpr double kMostLag = 0.5;

// The share by which a positive series grows each step, or 0 if it does not compound. Its errors
// are then alike only as shares of the forecast. The test is that of Box and Cox, on its changes.
// Forecasts still grow by amounts, because their cones then also hold a series that levels off.
double compoundRate(Values y) {
  double halves[2] = {};
  double counts[2] = {};
  double last = 0;
  for (std::size_t t = 0; t < y.size(); ++t) {
    if (y[t] <= 0) return 0;
    if (std::isnan(y[t])) continue;
    halves[2 * t >= y.size()] += last = y[t];
    ++counts[2 * t >= y.size()];
  }
  const double grown = halves[1] * counts[0] / (halves[0] * counts[1]);
  if (!(grown > kGrown)) return 0;
  double before = std::log(y[0]);
  const double drift = (last - y[0]) / (y.size() - 1);
  const double rate = (std::log(last) - before) / (y.size() - 1);
  double amounts = 0;
  double shares = 0;
  double level = 0;
  for (std::size_t t = 1, known = 0; t < y.size(); ++t) {
    if (std::isnan(y[t])) continue;
    const double own = std::log(y[t]);
    amounts += std::abs(y[t] - y[known] - drift * (t - known));
    shares += std::abs(own - before - rate * (t - known));
    level += (own + before) / 2;
    before = own;
    known = t;
  }
  const double changes = counts[0] + counts[1] - 1;
  const bool linear = shares * std::exp((level - kClearlyLinear) / changes) > amounts;
  return linear || shares > kWildShare * changes ? 0 : 2 * std::log(grown) / y.size();
}

class Replay {
 public:
  Replay(Values y, std::size_t from, const ReplayPlan& plan, const ErrorPools& pools)
      : y_(y),
        rate_(compoundRate(y)),
        options_(pools.options()),
        horizon_(pools.horizon()),
        // A short series is backtested more densely, so that it learns its scale.
        stride_(std::max(std::min(from / 16, plan.stride), 1 + horizon_ / 500)),
        pools_((y.size() - from) / stride_ + 1, ErrorPools::kNoPool),
        rows_(pools_.size() * kParts * horizon_) {}

  // Makes the forecasts whose cutoffs are in [from, to).
  Replayed run(Periods periods, std::size_t from, std::size_t to);
  void calibrate(ErrorPools& pools, Output center, Output scales);

 private:
  enum Part : std::uint8_t { kCenter, kOutcomes, kSizes, kFactors, kParts };

  // Rows count back from the forecast itself.
  Output part(std::size_t row, Part which) {
    return {&rows_[(row * kParts + which) * horizon_], horizon_};
  }

  Values y_;
  double rate_;
  const ConeOptions& options_;
  std::size_t horizon_;
  std::size_t stride_;
  std::vector<std::int32_t> pools_;
  std::vector<double> rows_;
};

Replayed Replay::run(Periods periods, std::size_t from, std::size_t to) {
  const std::size_t length = y_.size();
  const std::size_t unit = std::max<std::size_t>(horizon_, 12);
  const std::size_t longest = std::max({periods.first, periods.second, std::size_t{20}});
  const std::size_t settled = std::min(kSettled * periods.first, 3 * length / 5);
  from = std::max(from, settled);
  std::size_t first = from - std::min(from, kLead * unit);
  // The forecasters need several seasons before that, and nothing older.
  std::size_t start = first - std::min(first, 8 * longest);
  while (std::isnan(y_[start])) --start;
  // Errors from the first season say little about later ones.
  first = std::max({first, start + 1, settled * 3 / 4});
  Forecaster forecaster(y_.subspan(start), periods, horizon_, kMemory * unit);
  RunningScale scale(horizon_, stride_, options_.sumsSteps() ? 1 : periods.first, rate_ > 0);
  std::vector<double> unkept(kParts * horizon_);
  const Range range = options_.sumsSteps() ? Range{} : options_.shape.range;
  std::size_t seen = 0;
  std::size_t last = pools_.size();
  for (std::size_t t = start, cutoff = first + (length - first) % stride_; cutoff < to;
       cutoff += stride_) {
    const std::size_t row = (length - cutoff) / stride_;
    double* const parts = cutoff < from ? unkept.data() : part(row, kCenter).data();
    const Output center(parts, horizon_);
    const Output outcomes(parts + kOutcomes * horizon_, horizon_);
    const Output sizes(parts + kSizes * horizon_, horizon_);
    for (; t < cutoff; ++t) {
      if (std::isnan(y_[t])) continue;
      scale.observe(y_[t]);
      ++seen;
    }
    forecaster.forecast(cutoff - start, center);
    double level = 0;
    for (std::size_t step = 0; step < horizon_; ++step) {
      outcomes[step] = cutoff + step < length ? y_[cutoff + step] : kMissing;
      center[step] = std::clamp(center[step], range.min, range.max);
      level = rate_ > 0 ? 1 : std::max(level, std::abs(center[step]));
    }
    if (options_.sumsSteps()) {
      accumulate(center);
      accumulate(outcomes);
    }
    const bool known =
        scale.estimate(cutoff, center, sizes, {parts + kFactors * horizon_, horizon_});
    scale.await(center, outcomes);
    if (cutoff < from) continue;
    const bool flat = isFlat(sizes[0], level);
    if (flat) std::ranges::fill(sizes, fallbackScale(isFlat(level, 0) ? 0 : level));
    pools_[row] = known && seen >= kLeastHistory ? flat : ErrorPools::kNoPool;
    last = row;
  }
  // A young forecaster's errors are falling, so sizes from its past are too large, and more so than
  // its last ones. Its early scores would be too small, so its sizes are held to those last ones.
  for (std::size_t row = last + 1; row < pools_.size() && length - row * stride_ >= from; ++row) {
    const bool young = length - row * stride_ < kYouth * std::max(unit, periods.first);
    for (std::size_t step = 0; step < horizon_ && young && pools_[last] == 0; ++step) {
      double& size = part(row, kSizes)[step];
      if (pools_[row] == 0) size = std::min(size, part(last, kSizes)[step]);
    }
  }
  return {pools_[0], forecaster.seasonal() ? periods.first : 1, forecaster.method()};
}

void Replay::calibrate(ErrorPools& pools, Output center, Output scales) {
  std::size_t gap = horizon_;
  for (std::size_t row = pools_.size(); row-- > 0;) {
    const std::int32_t pool = pools_[row];
    const Values sizes = part(row, kSizes);
    const Values factors = part(row, kFactors);
    for (std::size_t step = 0; step < horizon_; ++step) {
      scales[step] = factors[step] * sizes[step];
      if (row == 0) scales[step] *= 1 + std::min(rate_ * (step + 1), kMostLag);
    }
    if (pool == ErrorPools::kNoPool) continue;
    pools.add(pool, part(row, kCenter), part(row, kOutcomes), scales, gap);
    gap = kFartherApart * stride_;
  }
  pools.endSeries();
  std::ranges::copy(part(0, kCenter), center.begin());
}

}  // namespace

Replayed replay(Values y, const ReplayPlan& plan, ErrorPools& pools, Output center, Output scales) {
  const std::size_t length = y.size();
  std::size_t from = std::max<std::size_t>(kLeastHistory, kTeaching * length);
  from = std::min(std::max(from + plan.span, length) - plan.span, length);
  Replay replay(y, from, plan, pools);
  const std::size_t stated = plan.period > length ? 1 : plan.period;
  Periods periods = findPeriods(y.first(from), stated);
  for (std::size_t found = from; found < length;) {
    found = std::min(static_cast<std::size_t>(kRefind * found), length);
    const Periods next = findPeriods(y.first(found), stated);
    if (next == periods) continue;
    // Errors made without the season are of another kind, so they count only if little else can.
    const bool hidden = periods.first == 1 && found < kPlainly * next.first;
    if (!hidden && (periods.first > 1 || found > kLate * length)) replay.run(periods, from, found);
    periods = next;
    from = hidden ? std::max(from, std::min(found, 3 * length / 5)) : found;
  }
  const Replayed result = replay.run(periods, from, length + 1);
  replay.calibrate(pools, center, scales);
  return result;
}

}  // namespace coverset
