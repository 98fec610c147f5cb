#include "base/expose.h"
#include "coverset/base/probabilities.h"

namespace coverset::embind {

COVERSET_UNIT(base_halves) { expose<&widenHalves>("widenHalves(bytes, out)"); }

}  // namespace coverset::embind
