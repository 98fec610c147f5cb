#include "coverset/classification/class_score.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(classification_class_score) {
  exposeEnum<ClassMethod>("ClassMethod");
  value_object<ClassScore>("ClassScore")
      .field("method", &ClassScore::method)
      .field("randomized", &ClassScore::randomized)
      .field("seed", &ClassScore::seed)
      .field("penalty", &ClassScore::penalty)
      .field("freeRanks", &ClassScore::freeRanks);
  expose<&ClassScore::usual>("usualClassScore(method)");
}

}  // namespace coverset::embind
