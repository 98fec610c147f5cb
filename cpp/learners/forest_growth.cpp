// How a Forest is grown. Nearly all of the time goes to tree_growth.cpp.
#include <cmath>
#include <numbers>
#include <numeric>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/learners/forest.h"
#include "coverset/learners/outcome_bins.h"
#include "coverset/learners/rounding.h"

namespace coverset {
namespace {

constexpr std::size_t kRowsForStep = 512;
// A forest's rounding error is about this many times less than its step.
constexpr double kDithering = 32;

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

// About the error of one tree, since rounding to that adds little to a tree's own noise. Where a
// tenth of the rows are predicted far better than the rest, it is up to five bits finer.
double Forest::stepFor(const Table& features, Values y) const {
  Column errors = difference(means(features.slice(0, kRowsForStep), OutOfBag{}), y);
  for (double& error : errors) error = std::abs(error) / unit_.scale;
  const double usual = 2 * typicalSize(errors);
  const double least = kthSmallest(errors, errors.size() / 10 + 1);
  const double step = std::clamp(kDithering * least, usual / kDithering, usual);
  return powerOfTwoBelow(std::max(step, kFinestStep));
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
