#include "coverset/learners/forest_budget.h"

#include <cmath>

namespace coverset {
namespace {

constexpr std::size_t kLeastTrees = 18;
constexpr double kNoiseShare = 0.005;
// The folds' models vote together, so each needs fewer trees than one alone.
constexpr std::size_t kTreesInAllFolds = 300;
constexpr std::size_t kLeastTreesInFold = 30;

double budgetFor(double rows, double folds) {
  return (6300 * std::sqrt(rows) + 11 * rows) / std::sqrt(std::max(folds, 1.0));
}

}  // namespace

std::size_t treesToGrow(std::size_t rows, const LearnerTuning& tuning) {
  if (tuning.trees > 0) return tuning.trees;
  if (tuning.folds > 0)
    return std::max(kLeastTreesInFold, (kTreesInAllFolds + tuning.folds / 2) / tuning.folds);
  return Forest::kRound * std::clamp<std::size_t>(50000 / rows, 32, 50);
}

std::size_t treesToQuieten(double noise, double error, std::size_t rows) {
  const double most = std::clamp(150000 / double(rows), 32.0, 100.0);
  const double rounds = noise / (kNoiseShare * error) / Forest::kRound;
  return Forest::kRound * std::size_t(rounds < most ? std::max(rounds, 16.0) : most);
}

void keepTreesInBudget(std::span<const WeighedForest> forests, std::size_t rows,
                       const LearnerTuning& tuning) {
  if (tuning.trees > 0) return;
  Column bytesPerTree(forests.size());
  double excess = -budgetFor(rows, tuning.folds) / double(tuning.branches);
  for (std::size_t k = 0; k < forests.size(); ++k) {
    Forest& forest = *forests[k].forest;
    if (!forest.empty()) bytesPerTree[k] = forest.bytesPerTree();
    excess += bytesPerTree[k] * double(forest.trees());
  }
  while (excess > 0) {
    std::size_t idlest = forests.size();
    double leastLoss = kInfinity;
    for (std::size_t k = 0; k < forests.size(); ++k) {
      const double trees = forests[k].forest->trees();
      const double loss = forests[k].weight / (trees * trees * bytesPerTree[k]);
      if (trees <= kLeastTrees || loss >= leastLoss) continue;
      idlest = k;
      leastLoss = loss;
    }
    if (idlest == forests.size()) return;
    forests[idlest].forest->dropLastTree();
    excess -= bytesPerTree[idlest];
  }
}

}  // namespace coverset
