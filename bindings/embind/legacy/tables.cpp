#include "coverset/causal/importance_weights.h"
#include "coverset/regression/cross_conformal.h"
#include "coverset/risk/risk_control.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

void crossIntervals(Values sorted, Indices starts, Values tailWeights, double unit,
                    Matrix<const double> predictions, double alpha, double min, double max,
                    Output lower, Output upper, Flags empty) {
  crossConformalIntervals({sorted, starts, tailWeights, unit}, predictions, alpha, {min, max},
                          {lower, upper, empty});
}

void effects(Output treatedLower, Output treatedUpper, Flags treatedEmpty, Output controlLower,
             Output controlUpper, Flags controlEmpty, Output lower, Output upper, Flags empty) {
  effectIntervals({treatedLower, treatedUpper, treatedEmpty},
                  {controlLower, controlUpper, controlEmpty}, {lower, upper, empty});
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_tables) {
  expose<&crossIntervals>("crossIntervals");
  expose<&addLosses>("addLosses");
  expose<&firstControlled>("firstControlled");
  expose<&trueLabelScores>("trueLabelScores");
  expose<&shareAmongClusters>("shareAmongClusters");
  expose<&multiLabelSets>("multiLabelSets");
  expose<&falseNegativeRates>("falseNegativeRates");
  expose<&effectiveSampleSize>("effectiveSampleSize");
  expose<&overlappingSampleSize>("overlappingSampleSize");
  expose<&trimProbabilities>("trimProbabilities");
  expose<&shiftWeights>("shiftWeights");
  expose<&armWeights>("armWeights");
  expose<&effects>("effectIntervals");
}

}  // namespace coverset::embind::legacy
