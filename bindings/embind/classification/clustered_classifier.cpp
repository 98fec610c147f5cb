#include "coverset/classification/clustered_classifier.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

std::unique_ptr<ClusteredClassifier> cluster(const ConformalClassifier& byClass,
                                             std::size_t mostClusters, double share) {
  return std::make_unique<ClusteredClassifier>(byClass, ClusterOptions{mostClusters, share});
}

}  // namespace

COVERSET_UNIT(classification_clustered_classifier) {
  COVERSET_USES(classification_classifier);
  Class<ClusteredClassifier, ConformalClassifier>("ClusteredClassifier")
      .restorable()
      .factory<&cluster>("of(byClass, mostClusters, share)");
}

}  // namespace coverset::embind
