#include "coverset/tables/hold_out.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(tables_hold_out) {
  COVERSET_USES(calibration_clusters);
  expose<&holdOut>("holdOut(rows, clusters, share, seed)");
}

}  // namespace coverset::embind
