#include "coverset/streams/change_bets.h"

#include <algorithm>
#include <numbers>

#include "coverset/streams/saved_numbers.h"

namespace coverset {
namespace {

double logSum(double a, double b) {
  const double larger = std::max(a, b);
  return larger + std::log(1 + std::exp(std::min(a, b) - larger));
}

// The share of the wealth that has not started betting after this many steps. It falls as slowly
// as it can, so a start at step t holds about 1 / (t log^2 t), and all starts together hold 1.
double reserve(double steps) { return 1 / std::log(steps + std::numbers::e); }

}  // namespace

void ChangeBets::step(Values gains, double delta) {
  const std::size_t count = gains.size();
  const double left = reserve(status_.steps + 1);
  // reserve(steps) - left, without the cancellation.
  const double stake = std::log(std::log1p(1 / (status_.steps + std::numbers::e)) * left *
                                reserve(status_.steps) / count);
  double richest = 0;
  const Bet* leader = bets_.data();
  for (std::size_t i = 0; i < count; ++i) {
    Bet& bet = bets_[i];
    const double gain = gains[i];
    bet.wealth = logSum(bet.wealth, stake) + gain;
    if (stake > bet.startWealth) bet.start = status_.steps;
    bet.startWealth = std::max(bet.startWealth, stake) + gain;
    richest = std::max(richest, bet.wealth);
    if (bet.startWealth > leader->startWealth) leader = &bet;
  }
  double total = left * std::exp(-richest);
  for (std::size_t i = 0; i < count; ++i) total += std::exp(bets_[i].wealth - richest);

  status_.logWealth = richest + std::log(total);
  status_.peakLogWealth = std::max(status_.peakLogWealth, status_.logWealth);
  if (status_.alarmAt < 0 && status_.logWealth > 0 && status_.logWealth >= -std::log(delta)) {
    status_.alarmAt = status_.steps;
    status_.changeAt = leader->start;
  }
  ++status_.steps;
}

void ChangeBets::numbers(Archive& archive) {
  archive.within(nullptr, status_.steps, 0, kLargestCount / 2);
  finiteNumber(archive, status_.logWealth);
  archive.within(nullptr, status_.peakLogWealth, 0);
  archive.within(nullptr, status_.alarmAt, -1, status_.steps);
  archive.within(nullptr, status_.changeAt, -1, status_.alarmAt);
  for (Bet& bet : bets_) {
    archive.within(nullptr, bet.wealth, -kInfinity, kLargestCount);
    archive.within(nullptr, bet.start, 0, status_.steps);
    archive.within(nullptr, bet.startWealth, -kInfinity, kLargestCount);
  }
}

}  // namespace coverset
