#include "coverset/learners/forest.h"

#include <cmath>

namespace coverset {
namespace {

constexpr std::size_t kWalksAtOnce = 128;

}  // namespace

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

}  // namespace coverset
