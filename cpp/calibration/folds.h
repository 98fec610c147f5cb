// The folds of cross-conformal methods, in which every row both trains and calibrates. A row's
// score comes from the model that was trained without its fold.
#pragma once

#include "coverset/base/array.h"
#include "coverset/base/views.h"

namespace coverset {

// The given folds, or else one for each cluster, or else one for each row.
Array<std::int32_t> foldsOrOwn(std::size_t rows, Indices folds, Indices clusters);

// The last fold plus 1. It refuses a fold outside [0, rows), and a cluster in two folds.
std::size_t foldCount(std::size_t rows, Indices folds, Indices clusters);

}  // namespace coverset
