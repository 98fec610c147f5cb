#pragma once

#include <optional>

#include "coverset/base/random.h"
#include "coverset/learners/outcome_distribution.h"
#include "coverset/learners/progress.h"
#include "coverset/learners/tree.h"

namespace coverset {

struct ForestOptions {
  enum class Target {
    kMean,
    kDistribution,
    // A distribution of errors. Every other tree splits on their size, which shows where they are
    // large even when they average 0. Its means are not to be used.
    kErrors,
    // Whole numbers below `classes`.
    kClasses,
  };

  Target target = Target::kMean;
  std::size_t classes = 0;
  // From Forest::kRound to Forest::kMaxTrees.
  std::size_t trees = 120;
  std::size_t leafSize = 1;
  std::uint64_t seed = 0;
  // A code for each row, or empty. A bag holds all rows of a cluster or none.
  Indices clusters = {};
};

// Says that the rows to predict are training rows. Each then uses only the trees that never saw it.
struct OutOfBag {
  // Where the first of them was in the training table.
  std::size_t firstRow = 0;
};

struct ForestPrediction {
  Column means;
  // The standard deviation of the trees' means.
  Column disagreements;
  // For each row, the share of each outcome.
  std::vector<float> shares;
  Values outcomes;

  OutcomeDistribution distribution(std::size_t row, double offset = 0) const {
    return {{shares.data() + row * outcomes.size(), outcomes.size()}, outcomes, offset};
  }
};

// A forest of extremely randomized trees on binned features. Leaves keep a histogram of their
// targets, which makes it a quantile regression forest (Meinshausen 2006) or a classifier.
class Forest {
 public:
  // In each round of this many trees, a row is left out of exactly one.
  static constexpr std::size_t kRound = 3;
  // Predict distributions this many rows at a time, to keep their shares in cache.
  static constexpr std::size_t kChunkRows = 4096;
  static constexpr std::size_t kMaxClasses = 1000;
  static constexpr std::size_t kMaxTrees = 5000;

  static Forest fit(const Table& features, Values y, const ForestOptions& options,
                    Progress progress = {});

  bool empty() const { return trees_.empty(); }
  std::size_t outcomeCount() const { return outcomes_.size(); }
  Column means(const Table& features, std::optional<OutOfBag> outOfBag = {}) const {
    return predict(features, outOfBag, false).means;
  }
  // Rows that sum to 1, with a column for each class.
  Table probabilities(const Table& features, std::optional<OutOfBag> outOfBag = {}) const;
  ForestPrediction predict(const Table& features, std::optional<OutOfBag> outOfBag = {},
                           bool withShares = true) const;
  // One over the outcomes in a leaf, on average over these rows. Needs a forest with outcomes.
  double leafShare(const Table& features) const;

  std::size_t trees() const { return trees_.size(); }
  // About what a tree adds to a save.
  double bytesPerTree();
  // Out-of-bag predictions must come before these two.
  void dropLastTree() { trees_.pop_back(); }
  // The forest then gives only means.
  void dropOutcomes() { outcomes_.clear(); }

  void state(Archive& archive);

 private:
  // Means of order 1 are then fewer than 2^62 steps apart.
  static constexpr double kFinestStep = 0x1p-56;
  static constexpr double kCoarsestStep = 64;

  TreeTargets learnTargets(Values y, const ForestOptions& options);
  [[gnu::always_inline]] bool leavesOut(std::size_t tree, std::size_t row) const {
    const std::size_t unit = clusters_.empty() ? row : clusters_[row];
    const std::uint64_t bits = mixBits(seed_ + (std::uint64_t(tree / kRound) << 32) + unit);
    return ((bits >> 32) * kRound) >> 32 == tree % kRound;
  }
  double stepFor(const Table& features, Values y) const;
  void codedState(Archive& archive);

  FeatureBins bins_;
  TargetScale unit_;
  // The value of each bin of the target, or each class.
  Column outcomes_;
  std::vector<Tree> trees_;
  // The leaves' means are multiples of this. It is 0 in a forest of format 1 or 2.
  double step_ = 0;
  std::uint64_t seed_ = 0;
  // Of the training rows, for out-of-bag predictions. Not saved.
  RowIndices clusters_;
};

}  // namespace coverset
