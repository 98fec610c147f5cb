#include "coverset/forecasts/cones.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(forecasts_cones) {
  COVERSET_USES(sets_sides);
  exposeEnum<Sum>("Sum");
  value_object<ConeOptions>("ConeOptions")
      .field("alpha", &ConeOptions::alpha)
      .field("shape", &ConeOptions::shape)
      .field("joint", &ConeOptions::joint)
      .field("sum", &ConeOptions::sum);
  value_object<Cones>("Cones")
      .field("center", &Cones::center)
      .field("lower", &Cones::lower)
      .field("upper", &Cones::upper)
      .field("unbounded", &Cones::unbounded)
      .field("extended", &Cones::extended);
  expose<&measureCones>("measureCones(lower, upper, y, steps, paths)");
}

}  // namespace coverset::embind
