// What every learner of a raw table is given.
#pragma once

#include "coverset/learners/table.h"

namespace coverset {

struct TrainingRows {
  // As FeatureEncoder takes it, in random order: choices are made on the first rows.
  const Table& raw;
  // The number of codes in each column, or 0 for a column of numbers.
  Indices categories;
  Values y;
  // A code for each row, or empty. Bags and folds keep a cluster whole.
  Indices clusters = {};
  // A column whose values past those of training count as its last, or -1.
  std::int32_t frozenColumn = -1;

  // Refuses no rows, lengths that differ, an infinite feature, and a target that is not finite.
  void check() const;
};

struct LearnerTuning {
  std::uint64_t seed = 0;
  // For these three, 0 leaves the choice to the fit.
  std::uint32_t degree = 0;
  std::size_t trees = 0;
  std::size_t leafSize = 0;
  // How many models will vote together, or 0 for one alone.
  std::size_t folds = 0;
  // How many such models share one save, each for its own kind of row.
  std::size_t branches = 1;
};

}  // namespace coverset
