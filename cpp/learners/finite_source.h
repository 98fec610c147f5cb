#pragma once

#include "coverset/base/views.h"

namespace coverset {

// As requireFinite, for rows that have given results which NaN or an infinity in them would have
// reached. The rows are read again only if a result is not finite.
void requireFiniteSource(const char* field, Matrix<const double> rows, Values results);

}  // namespace coverset
