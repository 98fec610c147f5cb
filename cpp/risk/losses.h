// The sums behind conformal risk control.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// Adds rows of losses, one column for each lambda in increasing order, to `totals`. With
// clusters, `shares` are the rows' clusterShares, and n below counts clusters.
void addLosses(Matrix<const double> losses, double bound, Output totals, Values shares = {});

// The first column whose risk is controlled, or the number of columns if none is. With n = 9,
// bound 1 and totals 3, 1, 0, it is 1 at alpha 0.2.
std::size_t firstControlled(Values totals, double n, double bound, double alpha);

}  // namespace coverset
