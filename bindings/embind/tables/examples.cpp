#include "tables/examples.h"

#include "coverset/base/error.h"
#include "coverset/tables/counters.h"

namespace coverset::embind {
namespace {

void checkTargets(Values y, double min, double max) { requireWithin("y", y, {min, max}); }

}  // namespace

COVERSET_UNIT(tables_examples) {
  expose<&checkTargets>("checkTableTargets(y, min, max)");
  expose<&onExamples<&findCounters>>("findCounters(" COVERSET_EXAMPLES ")");
}

}  // namespace coverset::embind
