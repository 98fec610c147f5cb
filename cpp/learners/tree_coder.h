// Saves or loads a forest's trees in about two bytes a leaf. A cut is coded among those that its
// ancestors leave open, and a leaf by how it differs from the one before, which is its neighbour.
#pragma once

#include "coverset/learners/bit_coder.h"
#include "coverset/learners/tree.h"

namespace coverset {

class TreeCoder {
 public:
  // Every leaf's mean is a multiple of `step`, which is a power of two.
  TreeCoder(BitCoder& coder, const FeatureBins& bins, std::size_t outcomes, double step);

  // A loaded tree is checked, so that no walk can leave the tree, the features or the outcomes.
  void transfer(Tree& tree);

 private:
  // The cuts of a feature from `first` up to `end`.
  struct OpenCuts {
    std::uint32_t first;
    std::uint32_t end;
  };

  void transferLeaf(Tree::Cursor& cursor, bool afterSibling);

  BitCoder& coder_;
  std::vector<OpenCuts> open_;
  std::size_t outcomes_;
  double step_;
  std::uint64_t lastSteps_ = 0;
  std::uint64_t lastOutcome_ = 0;
  BitCoder::Habits ofKind_{};
  BitCoder::Habits ofFeature_{};
  BitCoder::Habits ofRows_{};
  std::array<BitCoder::Habits, 9> ofCut_{};
  std::array<BitCoder::Habits, 2> ofMean_{};
  std::array<BitCoder::Habits, 8> ofFirstOutcome_{};
  std::array<BitCoder::Habits, 48> ofGap_{};
  std::array<BitCoder::Habits, 8> ofRepeats_{};
};

}  // namespace coverset
