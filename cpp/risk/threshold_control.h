// A yes-or-no threshold on a score, with a certified precision, recall or false-positive rate. With
// probability 1 - delta over independent calibration rows, flagging the scores at or above it meets
// the target in their population. docs/thresholds.md has the proofs.
//
// Positives that score 1 to 100, a recall of 0.9 and a delta of 0.05 give the threshold 5.
#pragma once

#include <vector>

#include "coverset/calibration/group_rows.h"

namespace coverset {

enum class Rate : std::uint8_t { kPrecision, kRecall, kFalsePositiveRate };
Names namesOf(Rate);

struct RateTarget {
  Rate rate = Rate::kPrecision;
  // The least precision or recall, or the most false-positive rate.
  double value = 0.9;
  // The chance that the calibration rows break the promise, in any of the groups.
  double delta = 0.05;
};

class ThresholdControl : public Saveable {
 public:
  static constexpr const char* kKind = "ThresholdControl";

  ThresholdControl() = default;

  // y is 1 for a positive and 0 for a negative, and positives should score higher. `single` says
  // that the scores were floats.
  static ThresholdControl calibrate(Values scores, Indices y, RateTarget target,
                                    const Conditions& conditions = {}, bool single = false);

  [[nodiscard]] RateTarget target() const { return target_; }
  [[nodiscard]] Codes groupCodes(std::span<const Label> ofRows) const {
    return groups_.find(ofRows);
  }

  // The least score that is flagged, by group code. Where nothing can be certified, as in an unseen
  // group, it is infinite on the safe side: for recall all is flagged, and otherwise nothing.
  [[nodiscard]] Values thresholds() const { return thresholds_; }
  // Four for each group: the calibration's true negatives, false positives, false negatives and
  // true positives.
  [[nodiscard]] Indices counts() const { return counts_; }
  // Whether many rows were equal. If all were copied equally often, each has counted once.
  [[nodiscard]] bool repeats() const { return repeats_; }
  // The fewest rows of a group that can certify the target: flagged ones for precision, positives
  // for recall, and negatives for the false-positive rate.
  [[nodiscard]] double rowsNeeded() const;

  // 1 for each row that is flagged. If `single` is not as in calibration, a score that is the same
  // float as the threshold counts as the calibration score that it came from.
  [[nodiscard]] std::vector<std::uint8_t> predict(Values scores, const Codes& groups = {},
                                                  bool single = false) const;
  void predictInto(Values scores, const Codes& groups, bool single, Flags flags) const;

  void state(Archive& archive) override;

 private:
  RateTarget target_;
  bool single_ = false;
  bool repeats_ = false;
  GroupRows groups_;
  std::vector<double> thresholds_ = std::vector<double>(1, kInfinity);
  std::vector<std::int32_t> counts_;
};

}  // namespace coverset
