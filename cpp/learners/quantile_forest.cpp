#include "coverset/learners/quantile_forest.h"

#include "coverset/learners/forest_budget.h"
#include "coverset/learners/forest_tuning.h"
#include "coverset/learners/model_stack.h"

namespace coverset {

std::unique_ptr<LearnedRegression> QuantileForestLearner::learn(const EncodedRows& rows,
                                                                Progress progress) const {
  const Table& x = rows.x;
  auto model = std::make_unique<ModelStack>();
  model->unit = unitFor(rows.y);
  const Column y = model->unit.shrink(rows.y);
  ForestOptions forest = stageOptions(ForestStage::kTargets, x.rows, tuning_, rows.clusters);
  if (tuning_.leafSize == 0) {
    // No second forest corrects this one, so a row far from the rest may need a leaf of its own.
    forest.leafSize = 1;
    forest = tuneForest(x, y, forest, false, progress.part(0, 0.2)).options;
  }
  model->targets = Forest::fit(x, y, forest, progress.part(0.2, 1));
  Forecast sample;
  sample.targets = model->targets.predict(x.slice(0, Forest::kChunkRows), OutOfBag{});
  sample.centers = sample.targets.means;
  model->densityRule = chooseDensityRule(sample, Forecast::kTargets, y);
  const WeighedForest only{&model->targets, 1};
  keepTreesInBudget({&only, 1}, x.rows, tuning_);
  return model;
}

}  // namespace coverset
