#pragma once

#include "coverset/learners/forest.h"
#include "coverset/learners/training_rows.h"

namespace coverset {

struct TunedForest {
  ForestOptions options;
  // The estimated squared error (for classes, Brier score) of a large forest with these options.
  double error = 0;
  // What a forest of T trees adds to that is noise / T.
  double noise = 0;
};

// The targets, with any that lie far beyond the reach of a 1 - alpha set pulled in. A few such rows
// can decide a squared-error fit. Empty if they matter little.
Column tameOutliers(const Table& features, Values y, double alpha, std::uint64_t seed,
                    Indices clusters);

// The forests of a ModelStack. Each has its own bags.
enum class ForestStage : std::uint8_t { kTargets, kCorrection, kErrors };
ForestOptions stageOptions(ForestStage stage, std::size_t rows, const LearnerTuning& tuning,
                           Indices clusters);

// Starts from `options.leafSize` and grows the leaves while out-of-bag error falls.
TunedForest tuneForest(const Table& features, Values y, ForestOptions options, bool keepLeafSize,
                       Progress progress = {});

}  // namespace coverset
