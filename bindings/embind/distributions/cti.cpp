#include "coverset/distributions/cti.h"

#include "calibration/query.h"

namespace coverset::embind {
namespace {

using Rows = Matrix<const double>;

CTI create(DensityScore score, Range range) { return CTI({score, range}); }

void score(const CTI& method, Family family, Rows first, Rows second, Rows third, Values levels,
           double tailScale, Values y, Output out) {
  method.score({family, first, second, third, levels, tailScale}, y, out);
}

Regions predict(const CTI& method, Family family, Rows first, Rows second, Rows third,
                Values levels, double tailScale, const Query& query) {
  return method.predict({family, first, second, third, levels, tailScale}, query);
}

}  // namespace

COVERSET_UNIT(distributions_cti) {
  COVERSET_USES(calibration_calibrated);
  COVERSET_USES(sets_regions);
  COVERSET_USES(distributions_forecasts);
  exposeEnum<DensityScore>("DensityScore");
  Class<CTI, Calibrated>("CTI")
      .restorable()
      .factory<&create>("create(score, range)")
      .method<&score>("score(family, first, second, third, levels, tailScale, y, out)")
      .method<&CTI::scoreLogDensities>("scoreLogDensities(logDensities, out)")
      .method<&predict>("predict(family, first, second, third, levels, tailScale, query)");
}

}  // namespace coverset::embind
