#include "coverset/calibration/clusters.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(calibration_clusters) {
  value_object<Holdout>("Holdout")
      .field("kept", &Holdout::kept)
      .field("heldOut", &Holdout::heldOut);
  expose<&clusterCount>("clusterCount(rows, clusters)");
  expose<&clusterShares>("clusterShares(cells, clusters)");
  expose<&oneRowOfEach>("oneRowOfEach(cells, clusters)");
  expose<&clustersOfRows>("clustersOfRows(clusters, rows)");
  expose<&shuffledRows>("shuffledRows(count, seed)");
  expose<&holdOutClusters>("holdOutClusters(rows, clusters, count, seed)");
}

}  // namespace coverset::embind
