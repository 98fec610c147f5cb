#include "base/expose.h"
#include "coverset/learners/table_classifier.h"
#include "learners/progress.h"
#include "learners/results.h"

namespace coverset::embind {
namespace {

TableClassifier fit(FeatureRows raw, Indices categories, Values y, Indices clusters,
                    std::int32_t frozen, std::size_t classes, ClassifierModel kind,
                    LearnerTuning tuning) {
  return TableClassifier::fit({Table(raw), categories, y, clusters, frozen}, classes, kind, tuning,
                              scriptProgress());
}

void probabilities(const TableClassifier& model, FeatureRows raw, Output out) {
  writeResults(model.probabilities(Table(raw)).values, out);
}

}  // namespace

COVERSET_UNIT(learners_classifier) {
  COVERSET_USES(learners_tuning);
  exposeEnum<ClassifierModel>("ClassifierModel");
  Class<TableClassifier, Saveable>("TableClassifier")
      .restorable()
      .factory<&fit>("fit(raw, categories, y, clusters, frozen, classes, model, tuning)")
      .method<&TableClassifier::forestShare>("forestShare")
      .method<&probabilities>("probabilities(raw, out)");
}

}  // namespace coverset::embind
