#include "coverset/calibration/clusters.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(calibration_clusters) {
  expose<&clustersOfRows>("clustersOfRows(clusters, rows)");
  expose<&shuffledRows>("shuffledRows(count, seed)");
}

}  // namespace coverset::embind
