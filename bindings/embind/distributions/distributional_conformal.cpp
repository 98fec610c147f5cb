#include "coverset/distributions/distributional_conformal.h"

#include "calibration/query.h"

namespace coverset::embind {
namespace {

using Method = DistributionalConformal;
using Rows = Matrix<const double>;

void score(const Method& method, Family family, Rows first, Rows second, Rows third, Values levels,
           double tailScale, Values y, std::size_t side, Output out) {
  method.score({family, first, second, third, levels, tailScale}, y, side, out);
}

void scoreCdf(const Method& method, Values cdf, Values cdfBelow, bool single, std::size_t side,
              Output out) {
  method.scoreCdf({cdf, cdfBelow, single}, side, out);
}

std::size_t predict(const Method& method, Family family, Rows first, Rows second, Rows third,
                    Values levels, double tailScale, const Query& query, Output lower, Output upper,
                    Flags empty) {
  return method.predictInto({family, first, second, third, levels, tailScale}, query,
                            {lower, upper, empty});
}

std::size_t between(const Method& method, Values low, Values high, Output lower, Output upper,
                    Flags empty) {
  return method.intervalsBetween(low, high, {lower, upper, empty});
}

}  // namespace

COVERSET_UNIT(distributions_distributional_conformal) {
  COVERSET_USES(calibration_calibrated);
  COVERSET_USES(sets_sides);
  COVERSET_USES(distributions_forecasts);
  Class<Method, Calibrated>("DistributionalConformal")
      .restorable()
      .factory<&make<Method, BandShape>>("forCdf(shape)")
      .factory<&make<Method, BandShape, Family>>("forFamily(shape, family)")
      .method<&score>("score(family, first, second, third, levels, tailScale, y, side, out)")
      .method<&scoreCdf>("scoreCdf(cdf, cdfBelow, single, side, out)")
      .method<&predict>(
          "predict(family, first, second, third, levels, tailScale, query, lower, upper, empty)")
      .method<&Method::quantileLevels>("quantileLevels(query, lower, upper)")
      .method<&between>("intervalsBetween(low, high, lower, upper, empty)");
}

}  // namespace coverset::embind
