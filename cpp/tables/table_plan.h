// Decides which rows of a table train and which calibrate, so that new rows are covered even if
// the table's own rows are copied, grouped by subject, or dated.
//
// Whether a row's subject, or the row itself, occurs among the training rows is a function of the
// row. So new and familiar rows are Mondrian groups, and each gets a threshold from its own kind.
// Where a random split leaves too few new rows, a second model is trained on whole clusters. Rows
// later than the table also answer to errors that were measured forward in time.
#pragma once

#include "coverset/sets/sides.h"
#include "coverset/tables/row_router.h"
#include "coverset/tables/table_structure.h"

namespace coverset {

// Some rows in random order, with their clusters if they have any.
struct Part {
  RowIndices rows;
  RowIndices clusters;
};

// Errors of a model of `past` on the rows that came next.
struct ForwardTrial {
  Part past;
  // The start of `soon`, or empty.
  RowIndices near;
  RowIndices soon;
  // Empty if the table ends with `soon`.
  RowIndices far;
};

// One model.
struct Branch {
  Part training;
  // The columns that it goes without.
  RowIndices blanked;
  std::vector<ForwardTrial> backtests;
};

// One calibration of one model.
struct Lane {
  static constexpr std::int32_t kNone = -1;

  std::int32_t branch = 0;
  // Empty for a method that holds no rows out.
  Part heldOut;
  // The lane that stands in when this one has too few rows for a threshold.
  std::int32_t fallback = kNone;
};

struct PlanOptions {
  Level level;
  // The share of rows or clusters that is held out, or 0 for calibrationRowCount.
  double share = 0;
  // False for CV+ and jackknife+.
  bool holdsOut = true;
  std::uint64_t seed = 0;
  // Equal tails have two thresholds, each of which needs the rows for half of the level.
  Sides sides = Sides::kSymmetric;
  // The rows in each group of a basis. Without a `share`, more are held out if a group is small.
  Indices groupSizes = {};
};

// A table of independent rows gets one branch and one lane, from a plain random split.
struct TablePlan {
  std::vector<Branch> branches;
  std::vector<Lane> lanes;
  RowRouter router;
  // The lane of a row that shares nothing with the table.
  std::int32_t freshLane = 0;
  // A time column that no model may extrapolate along, or -1.
  std::int32_t frozenColumn = -1;

  // Whether every row is of one kind, so that the router is not needed.
  [[nodiscard]] bool plain() const { return lanes.size() == 1 && branches[0].backtests.empty(); }
};

// Counters must have been blanked.
TablePlan planTable(const Examples& examples, const PlanOptions& options);

}  // namespace coverset
