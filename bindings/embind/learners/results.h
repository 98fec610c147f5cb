#pragma once

#include "coverset/base/error.h"
#include "coverset/learners/table.h"

namespace coverset::embind {

using FeatureRows = Matrix<const double>;

// Copies a chunk's results to the block that JavaScript reads.
inline void writeResults(Values results, Output out) {
  requireLength("the results", out.size(), results.size());
  std::ranges::copy(results, out.data());
}

}  // namespace coverset::embind
