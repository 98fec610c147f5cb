// Tells what kind of row a new one is, and so which calibration it answers to.
#pragma once

#include "coverset/base/archive.h"
#include "coverset/learners/table.h"

namespace coverset {

// How far a row lies past the table's last time.
enum class Horizon : std::uint8_t {
  kInside,
  kNear,
  kSoon,
  kFar,
  // Further than any backtest looked.
  kBeyond,
};
Names namesOf(Horizon);

struct RowRouter : Saveable {
  // The values of one RowKey that the main model trained on.
  struct KnownValues {
    // As RowKey::column.
    std::int32_t column = 0;
    // The lane of a row whose value is not among the sorted `seen`.
    std::int32_t lane = 0;
    Column seen;
    // Below 0 if a gap leaves the choice to the later keys.
    std::int32_t missingLane = 0;

    bool isMissing(Values row) const;
    // Also true if it is missing.
    bool isNew(Values row) const;
    void state(Archive& archive) { archive(column, lane, seen, missingLane); }
  };

  static constexpr std::int32_t kNoTime = -1;
  static constexpr std::int32_t kGivenTime = -2;

  std::uint32_t columns = 0;
  // The first key that is new to a row decides.
  std::vector<KnownValues> keys;
  std::int32_t familiarLane = 0;
  // A column, or one of the two constants.
  std::int32_t time = kNoTime;
  // Where each Horizon but the last ends.
  double ends[4] = {};

  std::int32_t laneOf(Values row) const;
  // Without `times`, a row of a table whose time was given counts as coming soon after it.
  void route(Matrix<const double> raw, Values times, std::span<std::int32_t> lanes,
             Flags horizons) const;
  void state(Archive& archive) override;
};

}  // namespace coverset
