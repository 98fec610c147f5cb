#include "coverset/sets/band.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

void scores(Values lower, Values upper, Values scales, Values y, Side side, double min, double max,
            Output out) {
  bandScores({lower, upper, scales}, y, side, {min, max}, out);
}

std::size_t intervals(Values lower, Values upper, Values scales, PerRow lowerThresholds,
                      PerRow upperThresholds, double min, double max, Output lowerOut,
                      Output upperOut, Flags empty) {
  return bandIntervals({lower, upper, scales}, lowerThresholds, upperThresholds, {min, max},
                       {lowerOut, upperOut, empty});
}

void ends(Values predictions, Values scales, PerRow thresholds, bool upper, double min, double max,
          Output out) {
  bandEnds(Bands::around(predictions, scales), thresholds, upper ? Side::kUpper : Side::kLower,
           {min, max}, out);
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_regression) {
  expose<&scores>("bandScores");
  expose<&bandWidths>("bandWidths");
  expose<&ends>("bandEnds");
  expose<&intervals>("bandIntervals");
}

}  // namespace coverset::embind::legacy
