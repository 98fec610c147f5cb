// A conformal test martingale (Vovk et al. 2021): an alarm that the scores of a stream are no
// longer exchangeable. On an exchangeable stream of any length it rings with probability at most
// delta.
//
// Each score gets a smoothed p-value from its rank among the earlier ones. While nothing changes
// these are independent and uniform, so the wealth from betting against that is a martingale, and
// by Ville's inequality rarely reaches 1 / delta. A share of the wealth starts betting at every
// step, so that a long calm does not use it up.
//
// The wealth starts at 1, and the alarm rings when it reaches 100 at the usual delta.
#pragma once

#include <array>
#include <cmath>

#include "coverset/base/archive.h"
#include "coverset/base/random.h"
#include "coverset/streams/sorted_blocks.h"

namespace coverset {

// Which change to bet on. kAny also covers scores that spread out both ways.
enum class DriftDirection { kAny, kUp, kDown };
Names namesOf(DriftDirection);

struct DriftSettings {
  double delta = 0.01;
  DriftDirection direction = DriftDirection::kAny;
  // The most scores that are kept. Past it one is dropped at random, which keeps the p-values
  // independent. Dropping the oldest would not.
  std::size_t memory = 100'000;
  std::uint64_t seed = 0;
};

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

class DriftAlarm : public Saveable {
 public:
  static constexpr const char* kKind = "DriftAlarm";

  // `reference` holds scores from before the stream, such as a calibration's, in any order.
  explicit DriftAlarm(const DriftSettings& settings = {}, Values reference = {});

  [[nodiscard]] const DriftSettings& settings() const { return settings_; }
  [[nodiscard]] const DriftStatus& status() const { return status_; }

  // Scores may be infinite. `logWealth`, unless empty, gets the log wealth after each score.
  void observe(Values scores, Output logWealth = {});

  void state(Archive& archive) override;

 private:
  // One betting function, over all start times. In logs.
  struct Bet {
    double wealth = -kInfinity;
    // The richest single start time, and its wealth.
    double start = 0;
    double startWealth = -kInfinity;
  };

  double smoothedPValue(double score);
  void bet(double pValue);
  void numbers(Archive& archive);

  DriftSettings settings_;
  Random random_;
  SortedBlocks history_;
  std::array<Bet, 12> bets_{};
  DriftStatus status_;
};

}  // namespace coverset
