#include "coverset/sets/sides.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(sets_sides) {
  exposeEnum<Sides>("Sides");
  value_object<BandShape>("BandShape")
      .field("sides", &BandShape::sides)
      .field("range", &BandShape::range);
}

}  // namespace coverset::embind
