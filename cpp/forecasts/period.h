// The seasons of a series, from how much it changes over each lag.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// 1 stands for none.
struct Periods {
  std::size_t first = 1;
  // A multiple of the first, as a week is of a day.
  std::size_t second = 1;

  bool operator==(const Periods&) const = default;
};

// How many of the latest values `findPeriods` reads.
inline constexpr std::size_t kPeriodWindow = 1100;

// A period is a lag at whose multiples the series changes clearly less than at the lags around
// them. It must fit twice. `stated`, if not 0, is taken as the first. NaN is a gap.
Periods findPeriods(Values y, std::size_t stated = 0);

}  // namespace coverset
