#include "coverset/learners/tree.h"

#include <algorithm>
#include <cmath>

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

void Tree::roundMeans(double step, double shift) {
  for (Cursor cursor{words}; cursor.at < words.size();) {
    const std::uint32_t head = words[cursor.at++];
    std::uint32_t& second = words[cursor.at++];
    if ((head & kLeaf) == 0) continue;
    const double steps = std::floor(std::bit_cast<float>(second) / step + shift);
    second = std::bit_cast<std::uint32_t>(float(steps * step));
    cursor.skipOutcomes(head & ~kLeaf);
  }
}

void Tree::wideState(Archive& archive, std::size_t features, std::size_t outcomes) {
  Cursor cursor{words};
  std::vector<std::uint32_t> waitingForRight;
  for (;;) {
    std::uint32_t& word = cursor.next();
    const std::uint32_t head = archive.small((word & kLeaf) != 0 ? 2 * word + 1 : 2 * word, kLeaf);
    word = head / 2 | (head % 2) * kLeaf;
    if (head % 2 == 0) {
      archive.require(word >> 8 < features);
      waitingForRight.push_back(cursor.at - 1);
      cursor.next();
      continue;
    }
    archive(cursor.next());
    archive.require(std::isfinite(std::bit_cast<float>(words[cursor.at - 1])) &&
                    (head == 1) == (outcomes == 0));
    for (std::uint32_t left = head / 2; left > 0;) {
      std::uint32_t& entry = cursor.next();
      const std::uint32_t outcome = archive.small(entry >> 16, outcomes);
      const std::uint32_t count =
          left == 1 ? 1 : archive.small(entry & 0xFFFF, std::min<std::size_t>(left, kMaxRows) + 1);
      entry = outcome << 16 | count;
      left -= count;
    }
    if (waitingForRight.empty()) return;
    words[waitingForRight.back() + 1] = cursor.at - waitingForRight.back();
    waitingForRight.pop_back();
  }
}

}  // namespace coverset
