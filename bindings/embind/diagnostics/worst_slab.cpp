#include "coverset/diagnostics/worst_slab.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(diagnostics_worst_slab) {
  value_object<SlabSearch>("SlabSearch")
      .field("share", &SlabSearch::share)
      .field("directions", &SlabSearch::directions)
      .field("seed", &SlabSearch::seed);
  value_object<Slab>("Slab")
      .field("direction", &Slab::direction)
      .field("range", &Slab::range)
      .field("count", &Slab::count)
      .field("covered", &Slab::covered);
  expose<&worstSlab>("worstSlab(features, covered, search)");
}

}  // namespace coverset::embind
