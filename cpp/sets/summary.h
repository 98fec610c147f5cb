// Coverage and size of prediction sets.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

struct IntervalsView {
  Values lower;
  Values upper;
  // May be left out if no interval is empty.
  ConstFlags empty;
};

// Refuses NaN and crossed bounds.
void requireIntervals(Values lower, Values upper);
void intervalSizes(Values lower, Values upper, Output sizes);
void intervalsContain(const IntervalsView& intervals, Values y, Flags contained);

// The interval score (Gneiting and Raftery 2007): the width, plus 2 / alpha times the distance by
// which y is missed. [0, 4] at alpha 0.1 gives y = 5 the score 24.
void intervalScores(Values lower, Values upper, Values y, double alpha, Output scores);

// What is known of each row. `intervalScores` and `groups` may be empty.
struct Outcomes {
  ConstFlags covered;
  Values sizes;
  ConstFlags empty;
  Values intervalScores;
  Indices groups;
};

// Adds the rows to running totals, which have a row for each group and kTotalColumns columns.
inline constexpr std::size_t kTotalColumns = 7;
void addOutcomes(const Outcomes& outcomes, Matrix<double> totals);

struct Summary {
  double count;
  double coverage;
  // The Clopper-Pearson interval of the coverage.
  Range coverageInterval;
  double meanSize;
  double emptyRate;
  double singletonRate;
  double unboundedRate;
  double intervalScore;
};

// The summary of the groups whose totals are given, taken together.
Summary summarize(Matrix<const double> totals, double confidence);

}  // namespace coverset
