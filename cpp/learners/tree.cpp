#include "coverset/learners/tree.h"

#include <algorithm>
#include <cmath>

namespace coverset {

void Tree::findLeaves(const BinnedTable& features, Indices rows, std::int32_t* leaves) const {
  // Several rows walk in step and without branches, so that their loads overlap.
  constexpr std::size_t kWalkers = 8;
  const std::uint32_t* tree = words.data();
  const auto step = [tree](const std::uint8_t* bins, std::uint32_t& at) {
    const std::uint32_t word = tree[at];
    const std::uint32_t isSplit = (word >> 31) - 1;
    const std::uint32_t goesRight = 0U - std::uint32_t(bins[(word & isSplit) >> 8] > (word & 0xFF));
    at += (2 + ((tree[at + 1] - at - 2) & goesRight)) & isSplit;
    return isSplit;
  };
  std::size_t first = 0;
  for (; first + kWalkers <= rows.size(); first += kWalkers) {
    const std::uint8_t* bins[kWalkers];
    std::uint32_t at[kWalkers] = {};
    for (std::size_t k = 0; k < kWalkers; ++k)
      bins[k] = &features.bins[rows[first + k] * features.stride];
    for (std::uint32_t moving = 1; moving != 0;) {
      moving = 0;
#pragma GCC unroll 8
      for (std::size_t k = 0; k < kWalkers; ++k) moving |= step(bins[k], at[k]);
    }
    std::copy_n(at, kWalkers, leaves + first);
  }
  for (; first < rows.size(); ++first) {
    std::uint32_t at = 0;
    while (step(&features.bins[rows[first] * features.stride], at) != 0) {
    }
    leaves[first] = at;
  }
}

void Tree::state(Archive& archive, std::size_t features, std::size_t outcomes) {
  // Each word is read from the tree before the transfer, and written after it. Saving thus writes
  // back what was there, and loading starts from zeros.
  std::size_t at = 0;
  const auto next = [&]() -> std::uint32_t& {
    if (at == words.size()) words.push_back(0);
    return words[at++];
  };
  std::vector<std::uint32_t> waitingForRight;
  for (;;) {
    std::uint32_t& word = next();
    const std::uint32_t head = archive.small((word & kLeaf) != 0 ? 2 * word + 1 : 2 * word, kLeaf);
    word = head / 2 | (head % 2) * kLeaf;
    if (head % 2 == 0) {
      archive.require(word >> 8 < features);
      waitingForRight.push_back(at);
      next();
      continue;
    }
    archive(next());
    archive.require(std::isfinite(mean(at - 2)) && (head == 1) == (outcomes == 0));
    for (std::uint32_t left = head / 2; left > 0;) {
      std::uint32_t& entry = next();
      const std::uint32_t outcome = archive.small(entry >> 16, outcomes);
      const std::uint32_t count =
          left == 1 ? 1 : archive.small(entry & 0xFFFF, std::min<std::size_t>(left, kMaxRows) + 1);
      entry = outcome << 16 | count;
      left -= count;
    }
    if (waitingForRight.empty()) return;
    words[waitingForRight.back()] = at;
    waitingForRight.pop_back();
  }
}

}  // namespace coverset
