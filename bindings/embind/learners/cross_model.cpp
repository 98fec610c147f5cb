#include "coverset/learners/cross_model.h"

#include "base/expose.h"
#include "learners/results.h"

namespace coverset::embind {
namespace {

void centers(const CrossModel& model, FeatureRows raw, Output out) {
  writeResults(model.centers(Table(raw)), out);
}

void score(const CrossModel& model, FeatureRows raw, Values y, Output out) {
  writeResults(model.score(Table(raw), y), out);
}

void predict(const CrossModel& model, FeatureRows raw, double alpha, Output lower, Output upper,
             Flags empty) {
  model.predictInto(Table(raw), alpha, {lower, upper, empty});
}

}  // namespace

COVERSET_UNIT(learners_cross_model) {
  Class<CrossModel, Saveable>("CrossModel")
      .method<&CrossModel::alpha>("alpha")
      .method<&CrossModel::residuals>("residuals")
      .method<&CrossModel::points>("points")
      .method<&centers>("centers(raw, out)")
      .method<&score>("score(raw, y, out)")
      .method<&predict>("predict(raw, alpha, lower, upper, empty)");
}

}  // namespace coverset::embind
