#include "coverset/tables/hold_out.h"

#include <cmath>

#include "coverset/base/error.h"

namespace coverset {

Holdout holdOut(std::size_t rows, Indices clusters, double share, std::uint64_t seed) {
  if (!(share > 0 && share < 1)) refuseOption("share", "must be above 0 and below 1", share);
  if (!clusters.empty()) requireLength("clusters", clusters.size(), rows);
  const double count = std::round(share * double(clusterCount(rows, clusters)));
  return holdOutClusters(rows, clusters, std::size_t(count), seed);
}

}  // namespace coverset
