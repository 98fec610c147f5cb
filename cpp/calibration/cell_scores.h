// Brings the scores of each cell together, and picks one of each, for threshold.cpp. An empty list
// of cells puts every row in cell 0.
#pragma once

#include "coverset/base/views.h"
#include "coverset/calibration/rank.h"

namespace coverset {

// Cell c is to have the places [starts[c], starts[c + 1]).
void findStarts(std::size_t rows, Indices cells, std::span<std::int32_t> starts);
void arrangeByCell(Values scores, Indices cells, Indices starts, double* arranged);

// The score at the conformal rank, or infinity if there are too few.
double scoreAtRank(Values scores, Level level);
// The same for each cell, where every row has one.
void selectByCell(Values scores, Indices cells, Level level, Output thresholds);

}  // namespace coverset
