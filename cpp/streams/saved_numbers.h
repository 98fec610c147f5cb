// Checked entries of the list of numbers that a stream saves.
#pragma once

#include <cmath>
#include <vector>

#include "coverset/base/archive.h"

namespace coverset {

inline constexpr double kLargestCount = 0x1p53;

inline void finiteNumber(Archive& archive, double& value) {
  archive(value);
  archive.require(std::isfinite(value));
}

// At most `longest` numbers, none above `largest` in size.
inline void numberList(Archive& archive, std::vector<double>& values, std::size_t longest,
                       double largest) {
  archive(values);
  if (!archive.reads()) return;
  archive.require(values.size() <= longest);
  for (const double value : values) archive.require(std::abs(value) <= largest);
}

}  // namespace coverset
