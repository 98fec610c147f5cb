// How a Forest is saved.
#include "coverset/base/packed.h"
#include "coverset/learners/forest.h"
#include "coverset/learners/rounding.h"
#include "coverset/learners/tree_coder.h"

namespace coverset {
namespace {

// Where formats 1 and 2 have the number of trees, this says that the forest is coded.
constexpr std::uint32_t kCoded = 1;
// Means of order 1 are then fewer than 2^62 steps apart.
constexpr double kFinestStep = 0x1p-56;
constexpr double kCoarsestStep = 64;
// What a split's word has room for.
constexpr std::size_t kMaxFeatures = 1 << 23;
constexpr std::size_t kRowsForStep = 512;
constexpr std::size_t kWordsToMeasure = 30000;

}  // namespace

// About the error of one tree. Rounding to that adds little to a tree's own noise.
double Forest::stepFor(const Table& features, Values y) const {
  const Column centers = means(features.slice(0, kRowsForStep), OutOfBag{});
  const double error = typicalSize(difference(centers, y)) / unit_.scale;
  return powerOfTwoBelow(std::max(2 * error, kFinestStep));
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
