#include "base/expose.h"
#include "coverset/distributions/density.h"

namespace coverset::embind {
namespace {

using Rows = Matrix<const double>;

void densities(Family family, Rows first, Rows second, Rows third, Values levels, double tailScale,
               Values y, Output out) {
  logDensities({family, first, second, third, levels, tailScale}, y, out);
}

}  // namespace

COVERSET_UNIT(distributions_forecasts) {
  exposeEnum<Family>("Family");
  emscripten::constant("mostComponents", kMostComponents);
  expose<&densities>("logDensities(family, first, second, third, levels, tailScale, y, out)");
}

}  // namespace coverset::embind
