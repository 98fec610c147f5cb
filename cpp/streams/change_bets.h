// The wealth from betting that a stream has changed, with each bet begun at every step. If no bet
// gains on average, the wealth reaches 1 / delta with probability at most delta, however long the
// stream runs (Ville's inequality). A late start keeps a share, so a long calm does not use it up.
#pragma once

#include <array>
#include <cmath>

#include "coverset/base/archive.h"

namespace coverset {

// Steps count from 0. alarmAt and changeAt are -1 until the alarm rings, and then stay fixed.
struct DriftStatus {
  double steps = 0;
  double logWealth = 0;
  double peakLogWealth = 0;
  double alarmAt = -1;
  // The likeliest first step of the change.
  double changeAt = -1;

  // The least delta at which the alarm would have rung by now. It is valid at any stopping time.
  [[nodiscard]] double pValue() const { return std::exp(-peakLogWealth); }
};

class ChangeBets {
 public:
  static constexpr std::size_t kMostBets = 12;

  [[nodiscard]] const DriftStatus& status() const { return status_; }

  // The log of the factor by which each bet grows. Every step must have as many.
  void step(Values gains, double delta);

  // For a packed part.
  void numbers(Archive& archive);

 private:
  // One betting function, over all start times. In logs.
  struct Bet {
    double wealth = -kInfinity;
    // The richest single start time, and its wealth.
    double start = 0;
    double startWealth = -kInfinity;
  };

  std::array<Bet, kMostBets> bets_{};
  DriftStatus status_;
};

}  // namespace coverset
