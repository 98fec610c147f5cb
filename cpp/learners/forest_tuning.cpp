#include "coverset/learners/forest_tuning.h"

#include <cmath>

#include "coverset/base/order.h"
#include "coverset/learners/forest_budget.h"
#include "coverset/learners/linear_algebra.h"

namespace coverset {
namespace {

constexpr std::size_t kMaxLeafSize = 500;
// A leaf of one row costs more bytes than it is worth, unless the rows are few.
constexpr std::size_t kLeastLeaf = 2;
constexpr std::size_t kFewRows = 500;
constexpr std::size_t kLeastErrorLeaf = 8;
constexpr std::size_t kPilotTrees = 24;
constexpr std::size_t kPilotLeaf = 5;
constexpr double kOutlierReach = 3;
// Of the squared error.
constexpr double kLeastOutlierShare = 0.1;

Column outOfBagErrors(const Table& features, Values y, const ForestOptions& options) {
  const Forest forest = Forest::fit(features, y, options);
  if (options.classes == 0) return difference(forest.means(features, OutOfBag{}), y);
  Table errors = forest.probabilities(features.slice(0, 4 * Forest::kChunkRows), OutOfBag{});
  for (std::size_t i = 0; i < errors.rows; ++i) errors.at(i, std::size_t(y[i])) -= 1;
  return std::move(errors.values);
}

// The squared error of a small forest includes its own noise, which would favour large leaves. The
// product of two independent forests' errors does not.
TunedForest tryForest(const Table& features, Values y, const ForestOptions& asked) {
  ForestOptions options = asked;
  if (options.classes == 0) options.target = ForestOptions::Target::kMean;
  options.trees = Forest::kRound * std::clamp<std::size_t>(30000 / features.rows, 2, 15);
  options.seed += 0x100000000;
  const Column first = outOfBagErrors(features, y, options);
  options.seed += 0x100000000;
  const double rows = double(first.size()) / double(std::max<std::size_t>(options.classes, 1));
  const double error = dot(first, outOfBagErrors(features, y, options)) / rows;
  return {asked, error,
          (dot(first, first) / rows - error) * double(options.trees) / Forest::kRound};
}

}  // namespace

Column tameOutliers(const Table& features, Values y, double alpha, std::uint64_t seed,
                    Indices clusters) {
  // The pilot learns ranks, on which outliers have no pull.
  Column sorted = toColumn(y);
  sortValues(sorted);
  Column ranks(y.size());
  countBelow(sorted, y, ranks);
  const Forest pilot = Forest::fit(
      features, ranks,
      {ForestOptions::Target::kDistribution, 0, kPilotTrees, kPilotLeaf, ~seed, clusters});
  Table quantiles(features.rows, 3);
  Column distances(features.rows);
  const double levels[] = {0.25, 0.5, 0.75};
  for (std::size_t first = 0; first < features.rows; first += Forest::kChunkRows) {
    const ForestPrediction chunk =
        pilot.predict(features.slice(first, Forest::kChunkRows), OutOfBag{first});
    for (std::size_t i = first; i < first + chunk.means.size(); ++i) {
      chunk.distribution(i - first).quantiles(levels, quantiles.row(i));
      for (double& quantile : quantiles.row(i)) quantile = sorted[std::size_t(quantile)];
      distances[i] = std::abs(y[i] - quantiles.at(i, 1));
    }
  }
  const double usual = trimmedMaximum(distances, alpha / 2 * double(y.size()));
  Column tamed = toColumn(y);
  for (std::size_t i = 0; i < tamed.size(); ++i) {
    // A row's own spread counts too, so that large targets are kept where they are normal.
    const double reach =
        kOutlierReach * std::max(usual, 3 * (quantiles.at(i, 2) - quantiles.at(i, 0)));
    if (reach > 0)
      tamed[i] = std::clamp(y[i], quantiles.at(i, 1) - reach, quantiles.at(i, 1) + reach);
  }
  const TargetScale unit = TargetScale::fit(distances);
  const auto size = [&](Values values) {
    return meanSquare(TargetScale{0, unit.scale}.shrink(values));
  };
  return size(difference(y, tamed)) > kLeastOutlierShare * size(distances) ? tamed : Column();
}

ForestOptions stageOptions(ForestStage stage, std::size_t rows, const LearnerTuning& tuning,
                           Indices clusters) {
  ForestOptions options{
      .target = ForestOptions::Target::kDistribution,
      .trees = treesToGrow(rows, tuning),
      .leafSize = tuning.leafSize > 0 || rows < kFewRows ? 1 : kLeastLeaf,
      .seed = tuning.seed * 4 + std::uint64_t(stage),
      .clusters = clusters,
  };
  if (stage == ForestStage::kCorrection) {
    options.target = ForestOptions::Target::kMean;
    options.leafSize = kLeastLeaf;
  } else if (stage == ForestStage::kErrors) {
    options.target = ForestOptions::Target::kErrors;
    options.leafSize = kLeastErrorLeaf;
  }
  options.leafSize = std::max(options.leafSize, tuning.leafSize);
  return options;
}

TunedForest tuneForest(const Table& features, Values y, ForestOptions options, bool keepLeafSize,
                       Progress progress) {
  TunedForest best = tryForest(features, y, options);
  for (double done = 0.5;
       !keepLeafSize && options.leafSize < std::min(kMaxLeafSize, features.rows / 8);
       done = (1 + done) / 2) {
    progress.report(done);
    options.leafSize *= 3;
    const TunedForest larger = tryForest(features, y, options);
    if (!(larger.error < best.error)) break;
    best = larger;
  }
  return best;
}

}  // namespace coverset
