#include "base/expose.h"
#include "coverset/sets/summary.h"

namespace coverset::embind {
namespace {

void contain(Values lower, Values upper, ConstFlags empty, Values y, Flags out) {
  intervalsContain({lower, upper, empty}, y, out);
}

}  // namespace

COVERSET_UNIT(sets_intervals) {
  expose<&requireIntervals>("checkIntervals(lower, upper)");
  expose<&intervalSizes>("intervalSizes(lower, upper, out)");
  expose<&contain>("intervalsContain(lower, upper, empty, y, out)");
}

}  // namespace coverset::embind
