#include "coverset/classification/classifier.h"

#include "base/class_rows.h"
#include "calibration/query.h"

namespace coverset::embind {
namespace {

ConformalClassifier create(ClassOptions options, ClassForm form, bool named) {
  if (named) options.classes = Labels(form.columns);
  return ConformalClassifier(std::move(options), form);
}

void score(const ConformalClassifier& method, FloatBlock rows, bool logits, Indices y, Output out) {
  method.score(classRows(rows, logits), y, out);
}

std::size_t predict(const ConformalClassifier& method, FloatBlock rows, bool logits,
                    const Query& query, Flags bits, FloatBlock keys) {
  const ClassRows given = classRows(rows, logits);
  return keys.block->element == Element::kFloat32
             ? method.predictInto(given, query, bits,
                                  Parameter<std::span<float>>::from({keys.block}))
             : method.predictInto(given, query, bits, Parameter<Output>::from({keys.block}));
}

void pValues(const ConformalClassifier& method, FloatBlock rows, bool logits, const Query& query,
             Matrix<double> out) {
  method.pValues(classRows(rows, logits), query, out);
}

}  // namespace

COVERSET_UNIT(classification_classifier) {
  COVERSET_USES(calibration_calibrated);
  COVERSET_USES(classification_class_score);
  value_object<ClassOptions>("ClassOptions")
      .field("score", &ClassOptions::score)
      .field("byClass", &ClassOptions::byClass)
      .field("nonEmpty", &ClassOptions::nonEmpty)
      .field("other", &ClassOptions::other);
  value_object<ClassForm>("ClassForm")
      .field("columns", &ClassForm::columns)
      .field("single", &ClassForm::single)
      .field("logits", &ClassForm::logits)
      .field("flatRows", &ClassForm::flatRows);
  Class<ConformalClassifier, Calibrated>("ConformalClassifier")
      .restorable()
      .factory<&create>("create(options, form, named)")
      .method<&score>("score(rows, logits, y, out)")
      .method<&predict>("predict(rows, logits, query, bits, keys)")
      .method<&pValues>("pValues(rows, logits, query, out)");
}

}  // namespace coverset::embind
