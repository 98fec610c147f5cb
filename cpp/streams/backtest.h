// Likelihood-ratio backtests of a sequence of sets, as used for value-at-risk. Their p-values come
// from the chi-squared limit, so they are rough when only a few misses are expected.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

struct LikelihoodRatio {
  double statistic;
  double pValue;
};

struct Backtest {
  double misses;
  double expectedMisses;
  // Whether so few misses are expected that the p-values are rough.
  bool rough;
  // Is the miss rate alpha? (Kupiec 1995.) No miss in 250 steps at 0.01 gives the statistic 5.025.
  LikelihoodRatio kupiec;
  // Is a miss as likely after a miss as after a hit? (Christoffersen 1998.)
  LikelihoodRatio independence;
  // Both at once: the sum of the two statistics, on two degrees of freedom.
  LikelihoodRatio conditionalCoverage;
};

// `covered` is in time order, and has at least one step.
Backtest backtest(ConstFlags covered, double alpha);

}  // namespace coverset
