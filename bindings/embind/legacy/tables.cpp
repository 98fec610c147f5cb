#include "coverset/regression/cross_conformal.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

void crossIntervals(Values sorted, Indices starts, Values tailWeights, double unit,
                    Matrix<const double> predictions, double alpha, double min, double max,
                    Output lower, Output upper, Flags empty) {
  crossConformalIntervals({sorted, starts, tailWeights, unit}, predictions, alpha, {min, max},
                          {lower, upper, empty});
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_tables) {
  expose<&crossIntervals>("crossIntervals");
}

}  // namespace coverset::embind::legacy
