// The values that a forest's histograms are of. None is the target of one row.
#pragma once

#include "coverset/learners/table.h"

namespace coverset {

struct OutcomeBins {
  // A bin has at least this many rows, or a tiny table's half.
  static constexpr std::size_t kLeastRows = 5;

  Column cuts;
  // The mean of each bin in single precision, or the value that most of its rows, and at least
  // kLeastRows, share. So counts stay whole, and a common zero stays zero.
  Column values;

  static OutcomeBins fit(Values y);
};

}  // namespace coverset
