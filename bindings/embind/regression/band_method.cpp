#include "calibration/query.h"
#include "coverset/regression/cqr.h"
#include "coverset/regression/split_conformal.h"

namespace coverset::embind {
namespace {

void score(const BandMethod& method, Values lower, Values upper, Values scales, Values y,
           std::size_t side, Output out) {
  method.score({lower, upper, scales}, y, side, out);
}

std::size_t predict(const BandMethod& method, Values lower, Values upper, Values scales,
                    const Query& query, Output lowerOut, Output upperOut, Flags empty) {
  return method.predictInto({lower, upper, scales}, query, {lowerOut, upperOut, empty});
}

}  // namespace

COVERSET_UNIT(regression_band_method) {
  COVERSET_USES(calibration_calibrated);
  COVERSET_USES(sets_sides);
  Class<BandMethod, Calibrated>("BandMethod")
      .restorable()
      .factory<&make<BandMethod, BandShape>>("create(shape)")
      .method<&score>("score(lower, upper, scales, y, side, out)")
      .method<&predict>("predict(lower, upper, scales, query, lowerOut, upperOut, empty)");
  Class<SplitConformal, BandMethod>("SplitConformal")
      .restorable()
      .factory<&make<SplitConformal, BandShape, bool>>("create(shape, scaled)");
  value_object<WidthScaling>("WidthScaling")
      .field("scaled", &WidthScaling::scaled)
      .field("minWidth", &WidthScaling::minWidth);
  Class<CQR, BandMethod>("CQR").restorable().factory<&make<CQR, BandShape, WidthScaling>>(
      "create(shape, scaling)");
}

}  // namespace coverset::embind
