#include "base/expose.h"
#include "coverset/causal/importance_weights.h"

namespace coverset::embind {

COVERSET_UNIT(causal_shift_weights) {
  expose<&effectiveSampleSize>("effectiveSampleSize(weights)");
  expose<&overlappingSampleSize>("overlappingSampleSize(weights)");
  expose<&shiftWeights>("shiftWeights(probabilities, sourceRows, targetRows, out)");
}

}  // namespace coverset::embind
