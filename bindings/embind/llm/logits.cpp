#include "base/class_rows.h"
#include "coverset/base/probabilities.h"

namespace coverset::embind {
namespace {

void softmax(FloatBlock logits) {
  if (logits.block->element == Element::kFloat32) {
    softmaxRows(Parameter<Matrix<float>>::from({logits.block}));
  } else {
    softmaxRows(Parameter<Matrix<double>>::from({logits.block}));
  }
}

}  // namespace

COVERSET_UNIT(llm_logits) { expose<&softmax>("softmaxInPlace(logits)"); }

}  // namespace coverset::embind
