#pragma once

#include "coverset/tables/examples.h"

namespace coverset {

// The columns that only number the rows. Their whole numbers never repeat where measurements would
// have, or they follow a sort by the target.
RowIndices findCounters(const Examples& examples);

}  // namespace coverset
