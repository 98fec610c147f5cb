// What the repeats and the order of one column's values say about it.
#pragma once

#include "coverset/learners/table.h"

namespace coverset {

// The mean absolute difference of some other quantity over three kinds of pairs of rows.
struct Agreement {
  // Rows that share the column's value.
  double same = 0;
  // Rows whose values are next to each other.
  double adjacent = 0;
  double unrelated = 0;
};

struct ColumnProfile {
  // The rows that have a value, in order of it, and at random among equal values.
  RowIndices order;
  // As RowKey::clusters.
  RowIndices clusters;
  std::size_t distinct = 0;
  std::size_t missing = 0;
  // Rows whose value another row has too.
  std::size_t repeated = 0;
  // How often the value changes from one row of the table to the next.
  std::size_t changes = 0;
  // Whether it never falls, or never rises, down the table.
  bool monotone = false;
  bool whole = true;
  double min = 0;
  double max = 0;
  double leastGap = kInfinity;

  explicit ColumnProfile(Values column);

  // The share of the evenly spaced values from min to max that occur.
  double density() const { return double(distinct) / ((max - min) / leastGap + 1); }
  bool couldBeYears() const { return whole && min >= 1800 && max <= 2200; }
  // Whether the values could be dates as yyyymmdd, or Unix times.
  bool couldBeDates() const;
  // Whether the mean of `other` at one value is near that at the next, beyond chance.
  bool isFollowedBy(Values other) const;
  // With `asLabels`, unequal values differ by 1. Pairs with a missing value are passed over.
  Agreement agreement(Values other, bool asLabels) const;
};

// The same clusters, numbered from 0 in the order that they first appear.
RowIndices inOrderOfAppearance(Indices clusters);

// Whether rows that share a code of `inner` always share one of `outer`.
bool liesWithin(Indices inner, Indices outer);

// A quick look, with no full sort, for fractions in no order that seldom repeat. It may miss some.
bool isPlainMeasurement(Values column);

// Whether the values never fall, or never rise. Missing ones are passed over.
bool isMonotone(Values values);

}  // namespace coverset
