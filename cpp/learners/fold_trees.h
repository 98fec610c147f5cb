#pragma once

#include <algorithm>
#include <cstddef>

namespace coverset {

// The folds' models vote together, so each needs fewer trees than one alone.
inline std::size_t treesPerFold(std::size_t folds) {
  constexpr std::size_t kTreesInAll = 300;
  constexpr std::size_t kLeastTrees = 30;
  return std::max(kLeastTrees, (kTreesInAll + folds / 2) / folds);
}

}  // namespace coverset
