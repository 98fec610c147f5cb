#include "coverset/distributions/r2c_conformal.h"

#include "base/class_rows.h"
#include "calibration/query.h"

namespace coverset::embind {
namespace {

R2CConformal create(Values edges, Range range, bool single, bool logits) {
  return {{edges, range}, single, logits};
}

void score(const R2CConformal& method, FloatBlock rows, bool logits, Values y, Output out) {
  method.score(classRows(rows, logits), y, out);
}

Regions predict(const R2CConformal& method, FloatBlock rows, bool logits, const Query& query) {
  return method.predict(classRows(rows, logits), query);
}

}  // namespace

COVERSET_UNIT(distributions_r2c_conformal) {
  COVERSET_USES(calibration_calibrated);
  COVERSET_USES(sets_regions);
  exposeEnum<BinSpacing>("BinSpacing");
  expose<&binEdges>("binEdges(y, bins, spacing)");
  Class<R2CConformal, Calibrated>("R2CConformal")
      .restorable()
      .factory<&create>("create(binEdges, range, single, logits)")
      .method<&score>("score(rows, logits, y, out)")
      .method<&predict>("predict(rows, logits, query)");
}

}  // namespace coverset::embind
