#include <cstring>

#include "coverset/sets/summary.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

void contain(Values lower, Values upper, ConstFlags empty, Values y, Flags out) {
  intervalsContain({lower, upper, empty}, y, out);
}

void add(ConstFlags covered, Values sizes, ConstFlags empty, Values scores, Indices groups,
         Matrix<double> totals) {
  addOutcomes({covered, sizes, empty, scores, groups}, totals);
}

// Writes the fields of a Summary, in order.
void summary(Matrix<const double> totals, double confidence, Output out) {
  const Summary result = summarize(totals, confidence);
  std::memcpy(out.data(), &result, sizeof result);
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_metrics) {
  expose<&requireIntervals>("checkIntervals");
  expose<&intervalSizes>("intervalSizes");
  expose<&contain>("intervalsContain");
  expose<&intervalScores>("intervalScores");
  expose<&add>("addOutcomes");
  expose<&summary>("summarize");
}

}  // namespace coverset::embind::legacy
