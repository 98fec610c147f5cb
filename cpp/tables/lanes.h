// Which calibrations a new row answers to, once its RowRouter has named a lane and a horizon. Its
// set is the union of theirs. The choice depends on alpha and on the row's group, because a
// calibration with too few rows for a threshold is passed over.
#pragma once

#include <vector>

#include "coverset/tables/row_router.h"

namespace coverset {

// What is known of drift at a row's time.
enum class Drift {
  // The row is not later than the table.
  kNone,
  // A backtest looked as far ahead.
  kTested,
  kUntested,
};
Names namesOf(Drift);

struct Route {
  static constexpr std::int32_t kPassedOver = -1;

  std::int32_t lane = 0;
  // The trials that the row's horizon calls for, with kPassedOver for each that lacks rows.
  std::vector<std::int32_t> trials;
  // Whether a lane for new subjects had to give way, so that the set is only an estimate.
  bool fewSubjects = false;
  Drift drift = Drift::kNone;
};

// The calibrations that were made from a TablePlan. A trial is that of one backtest's near, soon or
// far rows.
struct LaneMap {
  // For each lane, as in Lane. A fallback comes before its lane.
  Indices branches;
  Indices fallbacks;
  // For each trial.
  Indices trialBranches;
  ConstFlags trialHorizons;

  // `lacking` has a flag for each lane and then each trial: whether it has too few rows.
  [[nodiscard]] Route choose(std::int32_t lane, Horizon horizon, ConstFlags lacking) const;
};

}  // namespace coverset
