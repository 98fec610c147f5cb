// What a table fit must know of a basis: whether it is sound, and which rows it leaves without a
// threshold.
#pragma once

#include "coverset/calibration/calibrated.h"

namespace coverset {

// Refuses now what calibration would refuse after the long fit.
void checkTableBasis(Matrix<const double> basis);

// Flags each row of the query for which no class has a finite threshold.
void rowsWithoutThreshold(const Calibrated& method, const Query& query, Flags out);

}  // namespace coverset
