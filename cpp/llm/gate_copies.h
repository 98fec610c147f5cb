// Finds examples that were copied, as by a join. Copies pass for independent evidence, and so would
// certify a threshold that the distinct examples do not.
#pragma once

#include "coverset/llm/gate_rows.h"
#include "coverset/risk/repeats.h"

namespace coverset {

using GateCopies = Repeats;

// `groups` may be empty, and so may the examples' `wrong`.
GateCopies findCopies(const GateRows& examples, Indices groups, Indices rows);

}  // namespace coverset
