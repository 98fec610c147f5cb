#include "coverset/learners/quantile_forest.h"

#include "base/expose.h"
#include "coverset/learners/table_regressor.h"
#include "learners/results.h"

namespace coverset::embind {
namespace {

std::unique_ptr<RegressionLearner> learner(LearnerTuning tuning) {
  return std::make_unique<QuantileForestLearner>(tuning);
}

void quantiles(const TableRegressor& model, FeatureRows raw, Values levels, Output out) {
  writeResults(model.quantiles(Table(raw), levels).values, out);
}

}  // namespace

COVERSET_UNIT(learners_quantile_forest) {
  COVERSET_USES(learners_regressor);
  expose<&learner>("quantileForestLearner(tuning)");
  expose<&quantiles>("forestQuantiles(model, raw, levels, out)");
}

}  // namespace coverset::embind
