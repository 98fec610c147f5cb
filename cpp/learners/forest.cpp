#include "coverset/learners/forest.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/random.h"
#include "coverset/learners/outcome_bins.h"

namespace coverset {
namespace {

constexpr std::size_t kWalksAtOnce = 128;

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

[[gnu::always_inline]] inline bool Forest::leavesOut(std::size_t tree, std::size_t row) const {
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
  unit_ = TargetScale::fitRounded(y);
  targets.keepsMeans = options.target != Target::kErrors;
  targets.values.resize(y.size());
  for (std::size_t i = 0; i < y.size(); ++i) targets.values[i] = float(unit_.shrink(y[i]));
  if (options.target == Target::kMean) return targets;

  OutcomeBins bins = OutcomeBins::fit(y);
  outcomes_ = std::move(bins.values);
  targets.outcomes.resize(y.size());
  for (std::size_t i = 0; i < y.size(); ++i) targets.outcomes[i] = countBelow(bins.cuts, y[i]);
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
  for (std::size_t t = 0; t < options.trees; ++t) {
    std::size_t size = 0;
    for (const std::int32_t row : order) {
      bag[size] = row;
      size += !forest.leavesOut(t, row) && (kept >= 1 || random.uniform() < kept) ? 1 : 0;
    }
    // Only a table of a few rows can leave a bag empty. It then holds the last row.
    size = std::clamp<std::size_t>(size, 1, Tree::kMaxRows);
    const bool onSizes = options.target == Target::kErrors && t % 2 == 1;
    forest.trees_.push_back(growTree(binned, onSizes ? sizes : targets, {bag.data(), size},
                                     options.leafSize, random.bits()));
    if (t + 1 == kRound) forest.step_ = targets.keepsMeans ? forest.stepFor(features, y) : 1;
    progress.report(double(t + 1) / double(options.trees));
  }
  // The rounds of trees spread their shifts evenly over the step, so rounding errors cancel.
  double shift = 0.5;
  for (std::size_t t = 0; t < options.trees && targets.keepsMeans; ++t) {
    forest.trees_[t].roundMeans(forest.step_, shift - std::floor(shift));
    if (t % kRound == kRound - 1) shift += std::numbers::phi;
  }
  return forest;
}

ForestPrediction Forest::predict(const Table& features, std::optional<OutOfBag> outOfBag,
                                 bool withShares) const {
  if (empty() || features.columns != bins_.columns()) refuseColumns(features);
  const BinnedTable binned = bins_.apply(features);
  const std::size_t width = withShares ? outcomes_.size() : 0;
  ForestPrediction result{Column(features.rows), Column(features.rows),
                          std::vector<float>(features.rows * width), outcomes_};
  Walk walks[kWalksAtOnce];
  std::size_t count = 0;
  const auto finishWalks = [&] {
    findLeaves({walks, count});
    for (const Walk& walk : std::span(walks, count)) {
      const double mean = walk.mean();
      result.means[walk.row] += mean;
      result.disagreements[walk.row] += mean * mean;
      if (width > 0) walk.addOutcomes(&result.shares[walk.row * width]);
    }
    count = 0;
  };
  const std::size_t trees = outOfBag ? trees_.size() / kRound * kRound : trees_.size();
  for (std::size_t t = 0; t < trees; ++t) {
    const std::uint32_t* root = trees_[t].words.data();
    for (std::size_t i = 0; i < features.rows; ++i) {
      walks[count] = {root, &binned.bins[i * binned.stride], i};
      count += !outOfBag || leavesOut(t, outOfBag->firstRow + i) ? 1 : 0;
      if (count == kWalksAtOnce) finishWalks();
    }
  }
  finishWalks();
  const std::size_t votes = outOfBag ? trees / kRound : trees;
  for (std::size_t i = 0; i < features.rows; ++i) {
    const double mean = result.means[i] / double(votes);
    const double variance = result.disagreements[i] / double(votes) - mean * mean;
    result.disagreements[i] = std::sqrt(std::max(variance, 0.0)) * unit_.scale;
    result.means[i] = unit_.restore(mean);
  }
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
  const BinnedTable binned = bins_.apply(features);
  double total = 0;
  for (std::size_t i = 0; i < features.rows; ++i) {
    Walk walk{trees_[0].words.data(), &binned.bins[i * binned.stride], i};
    findLeaves({&walk, 1});
    total += 1.0 / walk.rows();
  }
  return total / double(features.rows);
}

}  // namespace coverset
