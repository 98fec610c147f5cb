#include "coverset/learners/forest.h"

#include <cmath>
#include <numeric>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/random.h"

namespace coverset {
namespace {

constexpr std::size_t kTargetBins = 256;

using Target = ForestOptions::Target;

// Training rows in the order that trees need: by class, or else as they are.
RowIndices growingOrder(Values y, std::size_t classes) {
  RowIndices order(y.size());
  RowIndices starts(classes + 2);
  const auto classOf = [&](std::size_t i) { return classes > 0 ? std::size_t(y[i]) : 0; };
  for (std::size_t i = 0; i < y.size(); ++i) ++starts[classOf(i) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::uint32_t i = 0; i < y.size(); ++i) order[starts[classOf(i)]++] = i;
  return order;
}

}  // namespace

bool Forest::leavesOut(std::size_t tree, std::size_t row) const {
  const std::size_t unit = clusters_.empty() ? row : clusters_[row];
  const std::uint64_t bits = mixBits(seed_ + (std::uint64_t(tree / kRound) << 32) + unit);
  return ((bits >> 32) * kRound) >> 32 == tree % kRound;
}

TreeTargets Forest::learnTargets(Values y, const ForestOptions& options) {
  TreeTargets targets;
  if (options.target == Target::kClasses) {
    outcomes_.resize(options.classes);
    std::iota(outcomes_.begin(), outcomes_.end(), 0.0);
    targets.outcomes.resize(y.size());
    for (std::size_t i = 0; i < y.size(); ++i) targets.outcomes[i] = std::uint16_t(y[i]);
    return targets;
  }
  unit_ = TargetScale::fit(y);
  targets.values.resize(y.size());
  for (std::size_t i = 0; i < y.size(); ++i) targets.values[i] = float(unit_.shrink(y[i]));
  if (options.target == Target::kMean) return targets;

  const Column cuts = cutPoints(toColumn(y), kTargetBins);
  outcomes_.resize(cuts.size() + 1);
  Column counts(outcomes_.size());
  targets.outcomes.resize(y.size());
  for (std::size_t i = 0; i < y.size(); ++i) {
    const std::size_t bin = countBelow(cuts, y[i]);
    targets.outcomes[i] = std::uint16_t(bin);
    // A running mean stays exact when a bin holds one repeated value.
    outcomes_[bin] += (y[i] - outcomes_[bin]) / ++counts[bin];
  }
  return targets;
}

Forest Forest::fit(const Table& features, Values y, const ForestOptions& options,
                   Progress progress) {
  if (options.trees < kRound || options.trees > kMaxTrees)
    refuseOption("trees", "must be a whole number from 3 to 5000", options.trees);
  Forest forest;
  forest.seed_ = mixBits(options.seed);
  forest.clusters_.assign(options.clusters.begin(), options.clusters.end());
  forest.bins_ = FeatureBins::fit(features);
  const BinnedTable binned = forest.bins_.apply(features);
  const TreeTargets targets = forest.learnTargets(y, options);
  TreeTargets sizes;
  if (options.target == Target::kErrors) {
    sizes = targets;
    for (float& value : sizes.values) value = std::abs(value);
  }

  const RowIndices order = growingOrder(y, options.classes);
  // Aims a little below the limit, so that the cut-off below almost never acts.
  const double kept = 0.95 * Tree::kMaxRows / (double(y.size()) * (kRound - 1) / kRound);
  Random random(options.seed);
  RowIndices bag(y.size());
  forest.trees_ = std::vector<Tree>(options.trees);
  for (std::size_t t = 0; t < options.trees; ++t) {
    std::size_t size = 0;
    for (const std::int32_t row : order) {
      bag[size] = row;
      size += !forest.leavesOut(t, row) && (kept >= 1 || random.uniform() < kept) ? 1 : 0;
    }
    // Only a table of a few rows can leave a bag empty. It then holds the last row.
    size = std::clamp<std::size_t>(size, 1, Tree::kMaxRows);
    const bool onSizes = options.target == Target::kErrors && t % 2 == 1;
    forest.trees_[t] = growTree(binned, onSizes ? sizes : targets, {bag.data(), size},
                                options.leafSize, random.bits());
    progress.report(double(t + 1) / double(options.trees));
  }
  return forest;
}

ForestPrediction Forest::predict(const Table& features, std::optional<OutOfBag> outOfBag,
                                 bool withShares) const {
  if (empty() || features.columns != bins_.cuts.size()) refuseColumns(features);
  const BinnedTable binned = bins_.apply(features);
  const std::size_t width = withShares ? outcomes_.size() : 0;
  ForestPrediction result{Column(features.rows), std::vector<float>(features.rows * width),
                          outcomes_};
  RowIndices rows(features.rows);
  std::iota(rows.begin(), rows.end(), 0U);
  RowIndices leaves(features.rows);
  const std::size_t trees = outOfBag ? trees_.size() / kRound * kRound : trees_.size();
  for (std::size_t t = 0; t < trees; ++t) {
    std::size_t count = rows.size();
    if (outOfBag) {
      count = 0;
      for (std::uint32_t i = 0; i < features.rows; ++i) {
        rows[count] = i;
        count += leavesOut(t, outOfBag->firstRow + i) ? 1 : 0;
      }
    }
    trees_[t].findLeaves(binned, {rows.data(), count}, leaves.data());
    for (std::size_t k = 0; k < count; ++k) {
      result.means[rows[k]] += trees_[t].mean(leaves[k]);
      if (width > 0) trees_[t].addOutcomes(leaves[k], &result.shares[rows[k] * width]);
    }
  }
  const std::size_t votes = outOfBag ? trees / kRound : trees;
  for (double& mean : result.means) mean = unit_.restore(mean / double(votes));
  for (float& share : result.shares) share /= float(votes);
  return result;
}

Table Forest::probabilities(const Table& features, std::optional<OutOfBag> outOfBag) const {
  Table result(features.rows, outcomes_.size());
  const std::vector<float> shares = predict(features, outOfBag).shares;
  for (std::size_t k = 0; k < shares.size(); ++k) result.values[k] = std::min(shares[k], 1.0F);
  return result;
}

double Forest::leafShare(const Table& features) const {
  RowIndices rows(features.rows);
  std::iota(rows.begin(), rows.end(), 0);
  RowIndices leaves(features.rows);
  trees_[0].findLeaves(bins_.apply(features), rows, leaves.data());
  double total = 0;
  for (const std::int32_t leaf : leaves) total += 1.0 / trees_[0].rows(leaf);
  return total / double(features.rows);
}

void Forest::state(Archive& archive) {
  const std::uint32_t trees = archive.small(trees_.size(), kMaxTrees + 1);
  archive(bins_.cuts, unit_, outcomes_, seed_);
  archive.require(outcomes_.size() <= kMaxClasses);
  if (empty()) trees_ = std::vector<Tree>(trees);
  for (Tree& tree : trees_) tree.state(archive, bins_.cuts.size(), outcomes_.size());
}

}  // namespace coverset
