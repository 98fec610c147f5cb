// A confidence that is a share of few samples is coarser than the ones that were calibrated.
#pragma once

#include "coverset/base/order.h"

namespace coverset {

// The number of samples that nearly all the answers reach, or 0 without any.
inline double usualSamples(Values counts) {
  constexpr double kStrayShare = 0.05;
  if (counts.empty()) return 0;
  return kthSmallest(counts, static_cast<std::size_t>(kStrayShare * counts.size()) + 1);
}

}  // namespace coverset
