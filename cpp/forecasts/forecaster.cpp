#include "coverset/forecasts/forecaster.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace coverset {

// With u the error of level + damping * trend + season, a step adds these shares of u to each.
// What is left of u fades from the forecast at the rate `persistence`.
struct Forecaster::Rule {
  float level;
  float trend;
  float damping;
  float season;
  float persistence;
  // 0 for no season, and otherwise which of the periods.
  std::uint8_t period;
  // Whether the season multiplies the level.
  bool scales;
};

Forecaster::Forecaster(Values y, Periods periods, std::size_t horizon, double memory)
    : y_(y), horizon_(horizon), keep_(1 - 1 / memory) {
  static constexpr Rule kRules[] = {
      // Naive, then levels, then trends.
      {1, 0, 0, 0, 0, 0, false},
      {0.4, 0, 0, 0, 0, 0, false},
      {0.1, 0, 0, 0, 0.5, 0, false},
      {0.02, 0, 0, 0, 0, 0, false},
      {0.03, 0, 0, 0, 0.85, 0, false},
      {1, 0.3, 0.85, 0, 0, 0, false},
      {0.9, 0.02, 1, 0, 0, 0, false},
      {0.2, 0.01, 1, 0, 0, 0, false},
      // Seasonal naive, then seasons that add, that multiply, and of the second period.
      {0, 0, 0, 1, 0, 1, false},
      {0, 0, 0, 1, 0.98, 1, false},
      {0.02, 0, 0, 0.1, 0.3, 1, false},
      {0.02, 0, 0, 0.3, 0.85, 1, false},
      {0.3, 0.01, 1, 0.2, 0, 1, false},
      {0.8, 0.01, 1, 0.15, 0, 1, false},
      {0.1, 0.002, 1, 0.8, 0.9, 1, false},
      {0.02, 0, 0, 0.2, 0.85, 1, true},
      {0.3, 0.01, 1, 0.3, 0, 1, true},
      {0.01, 0, 0, 0.3, 0.8, 2, false},
      {0.05, 0, 0, 0.5, 0.9, 2, true},
  };
  const std::size_t lengths[] = {1, periods.first, periods.second};
  members_.reserve(std::size(kRules));
  std::size_t needed = horizon;
  for (const Rule& rule : kRules) {
    const std::size_t period = lengths[rule.period];
    if (rule.period > 0 && (period == 1 || period > y.size())) continue;
    members_.push_back({&rule, period, nullptr, nullptr, y[0], 0, 0, 0});
    needed += period + horizon;
  }
  room_ = std::vector<double>(needed);
  double* free = room_.data() + horizon;
  for (Member& member : members_) {
    member.due = free;
    member.season = free + horizon;
    free += horizon + member.period;
  }
}

void Forecaster::observe(Member& member, std::size_t cutoff) const {
  const Rule& rule = *member.rule;
  const std::size_t period = member.period;
  double level = member.level;
  double trend = member.trend;
  double transient = member.transient;
  double loss = member.loss;
  for (std::size_t t = now_, phase = t % period, slot = t % horizon_; t < cutoff; ++t) {
    loss = keep_ * loss + std::exchange(member.due[slot], 0);
    double& season = member.season[phase];
    const double y = y_[t];
    // A season that multiplies needs positive values.
    if (rule.scales && (y <= 0 || level <= 0)) loss = kInfinity;
    if (t < period) {
      const double first = std::isnan(y) ? level + transient : y;
      season = rule.scales ? first / level : first - level;
      transient = t + 1 < period ? first - level : 0;
    } else {
      trend *= rule.damping;
      level += trend;
      transient *= rule.persistence;
      if (!std::isnan(y)) {
        const double error = (rule.scales ? y / season : y - season) - level;
        // The first values weigh as they would in a mean, so that the start is soon forgotten.
        const double recent = 1.0 / (t + 1);
        const double toLevel = rule.season == 1 ? 0 : std::max<double>(rule.level, recent);
        const double toSeason = std::max<double>(rule.season, (1 - toLevel) * period * recent);
        level += toLevel * error;
        if (period > 1) season += toSeason * error * (rule.scales ? season / level : 1);
        trend += std::max<double>(rule.trend, rule.damping == 1 ? toLevel * recent : 0) * error;
        transient = (1 - toLevel) * error;
      }
    }
    if (++phase == period) phase = 0;
    if (++slot == horizon_) slot = 0;
  }
  member.level = level;
  member.trend = trend;
  member.transient = transient;
  member.loss = std::abs(level + trend + transient) < 1e110 ? loss : kInfinity;
}

void Forecaster::project(const Member& member, Output path) const {
  const Rule& rule = *member.rule;
  double level = member.level;
  double trend = member.trend;
  double transient = member.transient;
  // Until it has seen a whole season, it repeats the latest value.
  if (now_ < member.period) {
    std::ranges::fill(path, level + transient);
    return;
  }
  std::size_t phase = now_ % member.period;
  for (double& value : path) {
    trend *= rule.damping;
    level += trend;
    transient *= rule.persistence;
    const double season = member.season[phase];
    value = rule.scales ? (level + transient) * season : level + transient + season;
    if (++phase == member.period) phase = 0;
  }
}

void Forecaster::forecast(std::size_t cutoff, Output center) {
  double least = kInfinity;
  for (Member& member : members_) {
    observe(member, cutoff);
    if (member.loss < least) least = member.loss;
  }
  now_ = cutoff;
  const Output path(room_.data(), horizon_);
  const std::size_t known = std::min(horizon_, y_.size() - cutoff);
  std::ranges::fill(center, 0);
  std::ranges::fill(weightOf_, 0);
  double total = 0;
  for (const Member& member : members_) {
    if (!(member.loss < kInfinity)) continue;
    project(member, path);
    for (std::size_t step = 0, slot = cutoff % horizon_; step < known; ++step) {
      const double outcome = y_[cutoff + step];
      if (!std::isnan(outcome)) member.due[slot] += std::abs(outcome - path[step]);
      if (++slot == horizon_) slot = 0;
    }
    double weight = member.loss > least ? least / member.loss : 1;
    // The eighth power: a tenth more error halves the weight.
    for (int i = 0; i < 3; ++i) weight *= weight;
    if (weight < 1e-3) continue;
    total += weight;
    const Rule& rule = *member.rule;
    const bool naive = rule.season == 1 || (rule.level == 1 && rule.trend == 0);
    weightOf_[(rule.period > 0 ? 2 : 0) + !naive] += weight;
    // A running mean, which is exact where the members agree.
    const double share = weight / total;
    for (std::size_t step = 0; step < horizon_; ++step) {
      center[step] += share * (path[step] - center[step]);
    }
  }
  for (double& weight : weightOf_) weight /= total;
}

Method Forecaster::method() const {
  std::uint8_t kind = 0;
  while (kind < 4 && !(weightOf_[kind] > 0.75)) ++kind;
  return static_cast<Method>(kind);
}

}  // namespace coverset
