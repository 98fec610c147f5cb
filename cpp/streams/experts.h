// What the rules that weigh several experts have in common.
#pragma once

#include <algorithm>

#include "coverset/base/views.h"

namespace coverset {

// The loss that the 1 - alpha quantile minimises. `excess` is the value minus the estimate.
inline double pinballLoss(double excess, double alpha) {
  return std::max((1 - alpha) * excess, -alpha * excess);
}

// Scales the weights to sum to 1 and deals out a share of them evenly, so that an expert that has
// long been poor can take over quickly (Herbster and Warmuth 1998).
inline void shareWeights(Output weights, double share) {
  double total = 0;
  for (const double weight : weights) total += weight;
  const double kept = (1 - share) / total;
  for (double& weight : weights) weight = weight * kept + share / weights.size();
}

}  // namespace coverset
