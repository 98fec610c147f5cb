// Replays one series: backtests, and then the forecast itself. At every cutoff the periods and the
// forecasters' weights come from earlier values only, so no backtest helped to choose the forecast
// that it judges. Earlier backtests are told only a period that fits fewer than four times, and for
// their scale, whether the series compounds.
#pragma once

#include "coverset/forecasts/error_pools.h"
#include "coverset/forecasts/forecaster.h"

namespace coverset {

struct ReplayPlan {
  // Steps between backtests, at most.
  std::size_t stride = 1;
  // Steps back from the end over which backtests calibrate.
  std::size_t span = 0;
  // 0 to find it.
  std::size_t period = 0;
};

struct Replayed {
  std::int32_t pool = ErrorPools::kNoPool;
  // 1 if the forecast follows none.
  std::size_t period = 1;
  Method method = Method::kNaive;
};

// Adds the backtests to pools 0 and 1, and writes the forecast. y[0] must not be NaN.
Replayed replay(Values y, const ReplayPlan& plan, ErrorPools& pools, Output center, Output scales);

}  // namespace coverset
