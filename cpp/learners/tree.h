#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "coverset/learners/binning.h"

namespace coverset {

// One decision tree as 32-bit words, in depth-first order:
//
//     split: feature << 8 | cut, index of the right child     (the left child comes next)
//     leaf:  kLeaf | rows, mean as a float, then outcome << 16 | count until `rows` are counted
//
// An outcome is a class, or a bin of the target. A leaf with `rows` = 0 keeps only its mean.
struct Tree {
  static constexpr std::uint32_t kLeaf = 1U << 31;
  // Counts take 16 bits. The limit also bounds a forest's size, whatever the table's.
  static constexpr std::size_t kMaxRows = 65535;

  std::vector<std::uint32_t> words;

  // The index of the leaf that each of `rows` falls into.
  void findLeaves(const BinnedTable& features, Indices rows, std::int32_t* leaves) const;

  std::uint32_t rows(std::uint32_t leaf) const { return words[leaf] & ~kLeaf; }
  float mean(std::uint32_t leaf) const { return std::bit_cast<float>(words[leaf + 1]); }

  // Adds the leaf's share of each outcome to `histogram`.
  void addOutcomes(std::uint32_t leaf, float* histogram) const {
    const std::uint32_t total = rows(leaf);
    const float share = 1.0F / float(total);
    const std::uint32_t* word = &words[leaf + 2];
    for (std::uint32_t seen = 0; seen < total; seen += *word++ & 0xFFFF) {
      histogram[*word >> 16] += share * float(*word & 0xFFFF);
    }
  }

  // Saves or loads the tree at about half its size. A loaded tree is checked, so that no walk can
  // leave the tree, the features or the outcomes.
  void state(Archive& archive, std::size_t features, std::size_t outcomes);
};

// What a tree learns from.
struct TreeTargets {
  // Regression targets of order 1; empty for classification.
  std::vector<float> values;
  // Each row's outcome; empty when leaves keep only their means.
  std::vector<std::uint16_t> outcomes;
};

// Grows an extremely randomized tree (Geurts et al. 2006) on `rows`: each feature gets a random
// cut, and the one that lowers squared error (for classes, Gini impurity) most is taken.
// Every leaf has at least `leafSize` rows.
// For classification, `rows` must be ordered by class.
Tree growTree(const BinnedTable& features, const TreeTargets& targets, Indices rows,
              std::size_t leafSize, std::uint64_t seed);

}  // namespace coverset
