#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "coverset/learners/binning.h"

namespace coverset {

// One decision tree as 32-bit words, in depth-first order:
//
//     split: feature << 8 | cut, distance to the right child  (the left child comes next)
//     leaf:  kLeaf | rows, mean as a float, then outcome << 16 | count until `rows` are counted
//
// An outcome is a class, or a bin of the target. A leaf with `rows` = 0 keeps only its mean.
struct Tree {
  static constexpr std::uint32_t kLeaf = 1U << 31;
  // Counts take 16 bits. The limit also bounds a forest's size, whatever the table's.
  static constexpr std::size_t kMaxRows = 65535;

  std::vector<std::uint32_t> words;

  // Goes through the words for a transfer. Each is read before it and written after it, so saving
  // writes back what was there, and loading starts from zeros.
  struct Cursor {
    std::vector<std::uint32_t>& words;
    std::size_t at = 0;

    std::uint32_t& next() {
      if (at == words.size()) words.push_back(0);
      return words[at++];
    }
    void skipOutcomes(std::uint32_t rows) {
      for (std::uint32_t seen = 0; seen < rows; ++at) seen += words[at] & 0xFFFF;
    }
  };

  // Makes each mean the multiple of `step` below mean + shift * step.
  void roundMeans(double step, double shift);

  // The layout of formats 1 and 2, whose means are any floats. A loaded tree is checked, so that no
  // walk can leave the tree, the features or the outcomes.
  void wideState(Archive& archive, std::size_t features, std::size_t outcomes);
};

// One row on its way through one tree.
struct Walk {
  const std::uint32_t* node;
  // The row's binned features.
  const std::uint8_t* bins;
  std::size_t row;

  // These are for a walk that has reached its leaf.
  std::uint32_t rows() const { return node[0] & ~Tree::kLeaf; }
  float mean() const { return std::bit_cast<float>(node[1]); }

  // Adds the leaf's share of each outcome to `histogram`.
  [[gnu::always_inline]] void addOutcomes(float* histogram) const {
    const std::uint32_t total = rows();
    const float share = 1.0F / float(total);
    const std::uint32_t* word = node + 2;
    for (std::uint32_t seen = 0; seen < total; seen += *word++ & 0xFFFF) {
      histogram[*word >> 16] += share * float(*word & 0xFFFF);
    }
  }
};

// Takes each walk to its leaf. They may be of many rows, of many trees, or both.
void findLeaves(std::span<Walk> walks);

// What a tree learns from.
struct TreeTargets {
  // Regression targets of order 1; empty for classification.
  std::vector<float> values;
  // Each row's outcome; empty when leaves keep only their means.
  std::vector<std::uint16_t> outcomes;
  // Without it, the mean of every leaf is 0.
  bool keepsMeans = false;
};

// Grows an extremely randomized tree (Geurts et al. 2006) on `rows`: each feature gets a random
// cut, and the one that lowers squared error (for classes, Gini impurity) most is taken.
// Every leaf has at least `leafSize` rows.
// For classification, `rows` must be ordered by class.
Tree growTree(const BinnedTable& features, const TreeTargets& targets, Indices rows,
              std::size_t leafSize, std::uint64_t seed);

}  // namespace coverset
