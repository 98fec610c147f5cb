#include "base/expose.h"
#include "coverset/sets/summary.h"

namespace coverset::embind {
namespace {

void add(ConstFlags covered, Values sizes, ConstFlags empty, Values scores, Indices groups,
         Matrix<double> totals) {
  addOutcomes({covered, sizes, empty, scores, groups}, totals);
}

}  // namespace

COVERSET_UNIT(sets_evaluate) {
  value_object<Summary>("Summary")
      .field("count", &Summary::count)
      .field("coverage", &Summary::coverage)
      .field("coverageInterval", &Summary::coverageInterval)
      .field("meanSize", &Summary::meanSize)
      .field("emptyRate", &Summary::emptyRate)
      .field("unboundedRate", &Summary::unboundedRate)
      .field("singletonRate", &Summary::singletonRate)
      .field("intervalScore", &Summary::intervalScore);
  emscripten::constant("totalColumns", kTotalColumns);
  expose<&intervalScores>("intervalScores(lower, upper, y, alpha, out)");
  expose<&add>("addOutcomes(covered, sizes, empty, scores, groups, totals)");
  expose<&summarize>("summarize(totals, confidence)");
}

}  // namespace coverset::embind
