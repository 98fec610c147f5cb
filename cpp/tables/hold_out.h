// A random split for callers who train and calibrate a model of their own.
#pragma once

#include "coverset/calibration/clusters.h"

namespace coverset {

// Holds out this share of the clusters, to the nearest whole one. A quarter of 10 rows is 3.
Holdout holdOut(std::size_t rows, Indices clusters = {}, double share = 0.25,
                std::uint64_t seed = 0);

}  // namespace coverset
