// Finds the bins of many values, in a time that hardly grows with the number of bins.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

using Bins = std::span<std::int32_t>;

// Writes each value's place among `count` evenly spaced points over the range. A greater value
// never gets a lower place, even if the range is empty or unbounded. NaN gets 0.
void placeOnGrid(Values values, Range range, std::size_t count, Bins places);

// Writes how many of the ascending cuts are below each value. The cuts 1 and 2 give the values 1,
// 1.5 and 3 the bins 0, 1 and 2. NaN gets 0.
void placeAmongCuts(Values values, Values cuts, Bins bins);

}  // namespace coverset
