#pragma once

#include "coverset/tables/examples.h"

namespace coverset {

enum class TimeEffect {
  // The other columns tell all that the time does. A model would only mistake it for them.
  kNone,
  // A season or a random walk. A model that extends its slope goes ever further wrong.
  kLevel,
  // From each origin on, a straight line predicts the target better than its latest level.
  kTrend,
};

TimeEffect effectOfTime(const Examples& examples, std::size_t column, Values origins);

}  // namespace coverset
