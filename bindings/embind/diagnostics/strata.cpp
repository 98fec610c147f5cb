#include "coverset/diagnostics/strata.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(diagnostics_strata) {
  value_object<Unevenness>("Unevenness")
      .field("gap", &Unevenness::gap)
      .field("worst", &Unevenness::worst);
  expose<&stratify>("stratify(values, count, strata)");
  expose<&unevenness>("unevenness(coverages, alpha)");
}

}  // namespace coverset::embind
