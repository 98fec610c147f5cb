// How a Forest is saved.
#include <cmath>

#include "coverset/base/packed.h"
#include "coverset/learners/forest.h"
#include "coverset/learners/tree_coder.h"

namespace coverset {
namespace {

// Where formats 1 and 2 have the number of trees, this says that the forest is coded.
constexpr std::uint32_t kCoded = 1;
// What a split's word has room for.
constexpr std::size_t kMaxFeatures = 1 << 23;
constexpr std::size_t kWordsToMeasure = 30000;

}  // namespace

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

double Forest::bytesPerTree() {
  std::vector<std::uint8_t> bytes;
  PackedArchive<std::uint8_t> archive(bytes);
  BitCoder coder(archive);
  TreeCoder trees(coder, bins_, outcomes_.size(), step_);
  // The coder learns on the first trees, so it takes a few to see what the rest will cost.
  std::size_t count = 0;
  for (std::size_t words = 0; count < trees_.size() && (count < 2 || words < kWordsToMeasure);) {
    trees.transfer(trees_[count]);
    words += trees_[count++].words.size();
  }
  coder.finish();
  return double(bytes.size()) / double(count);
}

void Forest::state(Archive& archive) {
  const std::uint32_t trees = archive.small(step_ > 0 ? kCoded : trees_.size(), kMaxTrees + 1);
  if (trees == kCoded) return codedState(archive);
  archive(bins_.cuts, unit_, outcomes_, seed_);
  archive.require(outcomes_.size() <= kMaxClasses);
  if (empty()) trees_ = std::vector<Tree>(trees);
  for (Tree& tree : trees_) tree.wideState(archive, bins_.cuts.size(), outcomes_.size());
}

void Forest::codedState(Archive& archive) {
  const std::uint32_t trees = archive.small(trees_.size(), kMaxTrees + 1);
  const std::uint32_t features = archive.small(bins_.cuts.size(), kMaxFeatures);
  archive(unit_, bins_.contrasts);
  for (const Contrast& contrast : bins_.contrasts) {
    archive.require(std::uint64_t(std::max(contrast.first, contrast.second)) +
                        bins_.contrasts.size() <
                    features);
  }
  archive.within(nullptr, step_, kFinestStep, kCoarsestStep);
  BitCoder coder(archive);
  if (archive.reads()) trees_ = std::vector<Tree>(trees);
  for (std::size_t j = 0; j < features; ++j) {
    // A damaged count must not be allocated.
    if (j == bins_.cuts.size()) bins_.cuts.push_back({});
    coder.numbers(bins_.cuts[j], FeatureBins::kMostCuts);
  }
  coder.numbers(outcomes_, kMaxClasses);
  TreeCoder treeCoder(coder, bins_, outcomes_.size(), step_);
  for (Tree& tree : trees_) treeCoder.transfer(tree);
  coder.finish();
}

}  // namespace coverset
