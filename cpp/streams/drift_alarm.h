// A conformal test martingale (Vovk et al. 2021): an alarm that the scores of a stream are no
// longer exchangeable. On an exchangeable stream of any length it rings with probability at most
// delta.
//
// Each score gets a smoothed p-value from its rank among the earlier ones. While nothing changes
// these are independent and uniform, so the wealth from betting against that is a martingale, and
// by Ville's inequality rarely reaches 1 / delta. change_bets.h keeps that wealth.
//
// The wealth starts at 1, and the alarm rings when it reaches 100 at the usual delta.
#pragma once

#include "coverset/base/random.h"
#include "coverset/streams/change_bets.h"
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
  // Where some rows are likelier to be labelled than others, the least chance that any has. The
  // scores are then thinned as calibration/label_chances.h says.
  double minLabelProbability = 1;
};

class DriftAlarm : public Saveable {
 public:
  static constexpr const char* kKind = "DriftAlarm";

  // `reference` holds scores from before the stream, such as a calibration's, in any order.
  explicit DriftAlarm(const DriftSettings& settings = {}, Values reference = {});

  [[nodiscard]] const DriftSettings& settings() const { return settings_; }
  [[nodiscard]] const DriftStatus& status() const { return bets_.status(); }

  // Scores may be infinite. `logWealth`, unless empty, gets the log wealth after each score.
  void observe(Values scores, Output logWealth = {}, Values labelProbabilities = {});

  void state(Archive& archive) override;

 private:
  double smoothedPValue(double score);
  void bet(double pValue, Output gains) const;
  void numbers(Archive& archive);

  DriftSettings settings_;
  Random random_;
  SortedBlocks history_;
  ChangeBets bets_;
};

}  // namespace coverset
