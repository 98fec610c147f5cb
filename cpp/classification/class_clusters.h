// Gathers classes that are about equally hard, so that they can share a threshold.
//
// A class's difficulty is the mean of a power of its scores' ranks among all rows. Ranks suit every
// score. The power grows with the rows that a class has, and so looks further into the upper tail,
// where the threshold lies. Classes are then cut into runs of like difficulty.
#pragma once

#include <vector>

#include "coverset/calibration/strata.h"

namespace coverset {

struct ClusterSizes {
  std::size_t mostClusters;
  // Of the given rows, in each cluster.
  double leastRows;
};

// Each class's cluster, from 0 for the easiest. A class with no rows joins the hardest.
std::vector<std::int32_t> clusterClasses(Values scores, ByClass classes, double alpha,
                                         ClusterSizes sizes);

}  // namespace coverset
