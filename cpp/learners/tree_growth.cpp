#include <algorithm>

#include "coverset/base/random.h"
#include "coverset/base/simd/split_kernels.h"
#include "coverset/learners/tree.h"

namespace coverset {
namespace {

using simd::SplitSample;
using Samples = std::span<SplitSample>;

// Random cuts can all leave a side too small, so a node gets a few tries before it is a leaf.
constexpr int kTries = 4;
// More cuts near the root find sharp steps, which a single random cut blurs.
constexpr std::size_t kLargeNode = 64;
constexpr int kDrawsInLargeNodes = 3;
constexpr std::size_t kBlocksAlwaysTried = 4;
// A leaf keeps a sample of its targets. Over many trees, that draws the same distribution.
constexpr std::size_t kMostOutcomesDrawn = 32;
constexpr std::size_t kOutcomesAlwaysKept = 2;
constexpr std::size_t kRowsForEachOutcome = 3;

struct Split {
  float gain = -1;
  std::uint32_t feature = 0;
  std::uint8_t cut = 0;
};

class TreeGrower {
 public:
  TreeGrower(const BinnedTable& features, const TreeTargets& targets, std::size_t leafSize,
             std::uint64_t seed)
      : features_(features),
        targets_(targets),
        leafSize_(leafSize),
        random_(seed),
        byClass_(targets.values.empty()) {}

  Tree grow(Indices rows) {
    std::vector<SplitSample> samples(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      samples[i] = {std::uint32_t(rows[i] * features_.stride),
                    byClass_ ? float(targets_.outcomes[rows[i]]) : targets_.values[rows[i]]};
    }
    spare_.resize(rows.size());

    // Right children wait on a list, because a tree can be deeper than the call stack.
    struct Waiting {
      Samples samples;
      std::size_t parent;
    };
    std::vector<Waiting> waiting;
    for (Samples node = samples;;) {
      const Split split = chooseSplit(node);
      if (split.gain >= 0) {
        append(split.feature << 8 | split.cut);
        append(0);
        const std::size_t left = partition(node, split);
        waiting.push_back({node.subspan(left), words_.size() - 2});
        node = node.first(left);
        continue;
      }
      writeLeaf(node);
      if (waiting.empty()) return {words_};
      node = waiting.back().samples;
      words_[waiting.back().parent + 1] = std::uint32_t(words_.size() - waiting.back().parent);
      waiting.pop_back();
    }
  }

 private:
  // Also sets `mean_`, for the leaf that the node becomes if there is no split.
  Split chooseSplit(Samples node) {
    float sum = 0;
    bool varies = false;
    for (const SplitSample& sample : node) {
      sum += sample.target - node[0].target;
      varies |= sample.target != node[0].target;
    }
    mean_ = node[0].target + sum / float(node.size());
    Split best;
    if (!varies || node.size() < 2 * leafSize_) return best;

    const std::size_t blocks = features_.stride / simd::kSplitLanes;
    const int draws = node.size() >= kLargeNode ? kDrawsInLargeNodes : 1;
    for (int attempt = 0; attempt < kTries && best.gain < 0; ++attempt) {
      // A wide table tries a third of its columns first.
      const bool skips = attempt == 0 && blocks > kBlocksAlwaysTried;
      for (std::size_t block = 0; block < blocks; ++block) {
        if (skips && random_.bits() % blocks >= std::max(kBlocksAlwaysTried, blocks / 3)) continue;
        const simd::BinRange range = simd::binRange(binsOf(block), node);
        for (int draw = 0; draw < draws; ++draw)
          tryCuts(node, block, simd::cutsWithin(range, randomBytes()), best);
      }
    }
    return best;
  }

  void tryCuts(Samples node, std::size_t block, simd::U8x16 cuts, Split& best) {
    simd::LaneFloats count;
    simd::LaneFloats surplus;
    if (byClass_) {
      sumByClass(node, block, cuts, count, surplus);
    } else {
      const simd::LeftSums left = simd::sumLeft(binsOf(block), node, cuts, mean_);
      count = left.count;
      simd::addSquaredSurplus(surplus, left.sum, count, 0);
    }
    const simd::LaneFloats gains =
        simd::splitGains(surplus, count, float(node.size()), float(leafSize_));

    // Small nodes tie often. Noise in the low bits keeps the first column from always winning.
    const simd::U8x16 noise = randomBytes();
    float gain = best.gain;
    unsigned winner = simd::kSplitLanes;
    for (unsigned lane = 0; lane < simd::kSplitLanes; ++lane) {
      const float noisy = gains[lane] * (1 + float(noise[lane]) * 0x1p-20F);
      winner = noisy > gain ? lane : winner;
      gain = std::max(noisy, gain);
    }
    if (winner < simd::kSplitLanes) {
      best = {gain, std::uint32_t(block * simd::kSplitLanes + winner), cuts[winner]};
    }
  }

  // Stable partitions keep each class in one run, so classes absent from a node cost nothing.
  void sumByClass(Samples node, std::size_t block, simd::U8x16 cuts, simd::LaneFloats& count,
                  simd::LaneFloats& surplus) {
    runs_.clear();
    for (auto first = node.begin(); first != node.end();) {
      const auto last = std::partition_point(first, node.end(), [&](const SplitSample& sample) {
        return sample.target == first->target;
      });
      runs_.push_back({simd::sumLeft(binsOf(block), {first, last}, cuts, 0).count,
                       float(last - first) / float(node.size())});
      for (int k = 0; k < 4; ++k) count.part[k] += runs_.back().count.part[k];
      first = last;
    }
    for (const ClassRun& run : runs_) simd::addSquaredSurplus(surplus, run.count, count, run.share);
  }

  // Stable and branch-free. Returns the size of the left side.
  std::size_t partition(Samples node, const Split& split) {
    const std::uint8_t* bins = features_.bins.data() + split.feature;
    SplitSample* left = node.data();
    SplitSample* right = spare_.data();
    for (const SplitSample sample : node) {
      const auto goesLeft = std::size_t(bins[sample.offset] <= split.cut);
      *left = sample;
      *right = sample;
      left += goesLeft;
      right += 1 - goesLeft;
    }
    std::copy(spare_.data(), right, left);
    return std::size_t(left - node.data());
  }

  void writeLeaf(Samples node) {
    const std::size_t head = words_.size();
    append(Tree::kLeaf);
    append(std::bit_cast<std::uint32_t>(targets_.keepsMeans ? mean_ : 0));
    if (targets_.outcomes.empty()) return;
    if (!byClass_) {
      node = sampleOutcomes(node);
    } else if (node.front().target == node.back().target) {
      node = node.first(1);
    }
    words_[head] |= node.size();
    float previous = -1;
    for (const SplitSample& sample : node) {
      if (sample.target != previous) append(std::uint32_t(sample.target) << 16);
      ++words_.back();
      previous = sample.target;
    }
  }

  // Some of the node's rows, with their outcomes as their targets, in order. They are evenly spaced
  // in that order, which says more than as many random ones.
  Samples sampleOutcomes(Samples node) {
    const std::size_t drawn = std::min(node.size(), kMostOutcomesDrawn);
    for (std::size_t i = 0; i < drawn; ++i) {
      if (drawn < node.size()) std::swap(node[i], node[i + random_.below(node.size() - i)]);
      const float outcome = targets_.outcomes[node[i].offset / std::uint32_t(features_.stride)];
      std::size_t at = i;
      for (; at > 0 && node[at - 1].target > outcome; --at) node[at] = node[at - 1];
      node[at].target = outcome;
    }
    const std::size_t kept =
        std::min(drawn, kOutcomesAlwaysKept + node.size() / kRowsForEachOutcome);
    const std::size_t phase = random_.below(drawn);
    for (std::size_t i = 0; i < kept; ++i) node[i] = node[(i * drawn + phase) / kept];
    return node.first(kept);
  }

  [[gnu::noinline]] void append(std::uint32_t word) { words_.push_back(word); }

  const std::uint8_t* binsOf(std::size_t block) const {
    return features_.bins.data() + block * simd::kSplitLanes;
  }

  simd::U8x16 randomBytes() {
    const std::uint64_t halves[2] = {random_.bits(), random_.bits()};
    return std::bit_cast<simd::U8x16>(halves);
  }

  struct ClassRun {
    simd::LaneFloats count;
    float share;
  };

  const BinnedTable& features_;
  const TreeTargets& targets_;
  std::size_t leafSize_;
  Random random_;
  bool byClass_;
  float mean_ = 0;
  std::vector<ClassRun> runs_;
  std::vector<SplitSample> spare_;
  std::vector<std::uint32_t> words_;
};

}  // namespace

Tree growTree(const BinnedTable& features, const TreeTargets& targets, Indices rows,
              std::size_t leafSize, std::uint64_t seed) {
  return TreeGrower(features, targets, leafSize, seed).grow(rows);
}

}  // namespace coverset
