#include "base/expose.h"
#include "coverset/learners/quantile_lines.h"
#include "coverset/learners/rounding.h"
#include "coverset/learners/stack_learner.h"
#include "coverset/learners/table_regressor.h"
#include "learners/progress.h"
#include "learners/results.h"

namespace coverset::embind {
namespace {

using Learner = std::unique_ptr<RegressionLearner>;

Learner stackLearner(CenterModel center, RegressorUse use, double alpha, LearnerTuning tuning) {
  return std::make_unique<StackLearner>(StackOptions{center, use, alpha, tuning});
}

Learner quantileLinesLearner(double alpha, std::uint32_t degree) {
  return std::make_unique<QuantileLinesLearner>(alpha, degree);
}

void imitate(RegressionLearner& learner, const TableRegressor& model) {
  learner.imitate(model.choice());
}

TableRegressor fit(FeatureRows raw, Indices categories, Values y, Indices clusters,
                   std::int32_t frozen, const RegressionLearner& learner) {
  return TableRegressor::fit({Table(raw), categories, y, clusters, frozen}, learner,
                             scriptProgress());
}

std::uint32_t degree(const TableRegressor& model) { return model.choice().degree; }
bool corrected(const TableRegressor& model) { return model.choice().corrected; }
RegressorUse use(const TableRegressor& model) { return useOf(model.choice().band.shape); }

void bands(const TableRegressor& model, FeatureRows raw, Output centers, Output lower, Output upper,
           Output scales) {
  const PredictedBands found = model.bands(Table(raw));
  writeResults(found.centers, centers);
  writeResults(found.lower, lower);
  writeResults(found.upper, upper);
  writeResults(found.scales, scales);
}

void mixtures(const TableRegressor& model, FeatureRows raw, Output out) {
  writeResults(model.mixtures(Table(raw)).values, out);
}

void binMasses(const TableRegressor& model, FeatureRows raw, Values edges, Output out) {
  writeResults(model.binMasses(Table(raw), edges).values, out);
}

}  // namespace

COVERSET_UNIT(learners_regressor) {
  COVERSET_USES(learners_tuning);
  exposeEnum<CenterModel>("CenterModel");
  exposeEnum<RegressorUse>("RegressorUse");
  expose<&roundUp>("roundUp(values)");
  emscripten::constant("mixtureComponents", Smoothing::kComponents);
  Class<RegressionLearner>("RegressionLearner")
      .factory<&stackLearner>("stack(center, use, alpha, tuning)")
      .factory<&quantileLinesLearner>("quantileLines(alpha, degree)")
      .method<&imitate>("imitate(model)");
  Class<TableRegressor, Saveable>("TableRegressor")
      .restorable()
      .factory<&fit>("fit(raw, categories, y, clusters, frozen, learner)")
      .method<&degree>("degree")
      .method<&corrected>("corrected")
      .method<&use>("use")
      .method<&bands>("bands(raw, centers, lower, upper, scales)")
      .method<&mixtures>("mixtures(raw, out)")
      .method<&binMasses>("binMasses(raw, edges, out)");
}

}  // namespace coverset::embind
