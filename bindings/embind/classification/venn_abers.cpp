#include "coverset/classification/venn_abers.h"

#include "base/class_rows.h"

namespace coverset::embind {
namespace {

VennAbers calibrate(FloatBlock rows, int formIndex, bool flatRows, Indices y, std::size_t named,
                    Indices groups, std::size_t groupCount, Values weights, Indices clusters) {
  const auto form = static_cast<OutputForm>(formIndex);
  return VennAbers::calibrate(form, flatRows, classRows(rows, form != OutputForm::kProbabilities),
                              y, {{Codes(groups), Labels(groupCount)}, weights, clusters},
                              named > 0 ? std::optional(Labels(named)) : std::nullopt);
}

void predict(const VennAbers& method, FloatBlock rows, Indices groups, Output lower, Output upper,
             Output probability) {
  const bool logits = method.form() != OutputForm::kProbabilities;
  method.predictInto(classRows(rows, logits), Codes(groups), lower, upper, probability);
}

}  // namespace

COVERSET_UNIT(classification_venn_abers) {
  Class<VennAbers, Saveable>("VennAbers")
      .restorable()
      .factory<&calibrate>(
          "calibrate(rows, form, flatRows, y, named, groups, groupCount, weights, clusters)")
      .method<&predict>("predict(rows, groups, lower, upper, probability)");
}

}  // namespace coverset::embind
