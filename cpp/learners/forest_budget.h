// How many trees a model gets. Unless the caller chose the number, it keeps those that fit a budget
// of bytes, so that a page can ship its save.
#pragma once

#include "coverset/learners/forest.h"
#include "coverset/learners/training_rows.h"

namespace coverset {

// How many to grow. Small tables get more, because there they are cheap.
std::size_t treesToGrow(std::size_t rows, const LearnerTuning& tuning);

// The same for a forest that gives only means: as many as make its noise, which is `noise` over the
// number of trees, a small part of its squared error.
std::size_t treesToQuieten(double noise, double error, std::size_t rows);

struct WeighedForest {
  Forest* forest;
  // The noise of a forest of T trees costs the model weight / T.
  double weight;
};

// Drops the trees that do least for their bytes, until the rest take about 200 KB for 1,000
// training rows, 700 KB for 10,000 or 3 MB for 100,000.
void keepTreesInBudget(std::span<const WeighedForest> forests, std::size_t rows,
                       const LearnerTuning& tuning);

}  // namespace coverset
