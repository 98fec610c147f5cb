#include "coverset/classification/cross_classifier.h"

#include "base/class_rows.h"
#include "calibration/query.h"

namespace coverset::embind {
namespace {

void addFold(const CrossClassifier& method, std::size_t fold, FloatBlock rows, bool logits,
             const Query& query, Indices unlearnt, Matrix<double> pValues, Matrix<double> sums) {
  method.addFold(fold, classRows(rows, logits), query, unlearnt, {pValues, sums});
}

std::size_t writeSets(const CrossClassifier& method, Matrix<double> pValues, Matrix<double> sums,
                      double alpha, Flags bits, Output keys) {
  return method.writeSets({pValues, sums}, alpha, bits, keys);
}

}  // namespace

COVERSET_UNIT(classification_cross_classifier) {
  COVERSET_USES(classification_classifier);
  Class<CrossClassifier, ConformalClassifier>("CrossClassifier")
      .restorable()
      .factory<&make<CrossClassifier, const ConformalClassifier&, Indices>>("of(outOfFold, folds)")
      .method<&CrossClassifier::folds>("folds")
      .method<&addFold>("addFold(fold, rows, logits, query, unlearnt, pValues, sums)")
      .method<&writeSets>("writeSets(pValues, sums, alpha, bits, keys)");
}

}  // namespace coverset::embind
