#pragma once

#include "coverset/learners/table.h"

namespace coverset {

// What is left of y after a rough fit: a sum of one step function for each column of a raw table.
// The steps are too wide to single out one subject, so a subject's own effect stays in.
// Columns of categories take no part.
Column additiveResiduals(const Table& raw, Indices categories, Values y);

}  // namespace coverset
