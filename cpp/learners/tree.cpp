#include "coverset/learners/tree.h"

#include <algorithm>

namespace coverset {

void findLeaves(std::span<Walk> walks) {
  // Several walk in step and without branches, so that their loads overlap.
  constexpr std::size_t kWalkers = 8;
  for (std::size_t first = 0; first < walks.size(); first += kWalkers) {
    const std::uint32_t* nodes[kWalkers];
    const std::uint8_t* bins[kWalkers];
    const auto walk = [&](std::size_t k) -> Walk& {
      return walks[std::min(first + k, walks.size() - 1)];
    };
#pragma GCC unroll 8
    for (std::size_t k = 0; k < kWalkers; ++k) {
      nodes[k] = walk(k).node;
      bins[k] = walk(k).bins;
    }
    for (std::uint32_t moving = 1; moving != 0;) {
      moving = 0;
#pragma GCC unroll 8
      for (std::size_t k = 0; k < kWalkers; ++k) {
        const std::uint32_t word = nodes[k][0];
        const std::uint32_t isSplit = (word >> 31) - 1;
        const std::uint32_t goesRight =
            0U - std::uint32_t(bins[k][(word & isSplit) >> 8] > (word & 0xFF));
        nodes[k] += (2 + ((nodes[k][1] - 2) & goesRight)) & isSplit;
        moving |= isSplit;
      }
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < kWalkers; ++k) walk(k).node = nodes[k];
  }
}

}  // namespace coverset
