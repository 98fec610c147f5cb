// Finds examples that were copied, as by a join. Copies pass for independent evidence, and so would
// certify a threshold that the distinct examples do not.
#pragma once

#include <vector>

#include "coverset/llm/gate_rows.h"

namespace coverset {

struct GateCopies {
  // How often every example occurs: the factor that the counts of equal examples share.
  std::size_t factor = 1;
  // Many repeat, unevenly, and equal ones agree on being right. They may be copies or popular
  // questions, which nothing in the examples tells apart.
  bool suspected = false;
  // The rows that are left with one in every `factor` of equal examples, in their order.
  std::vector<std::int32_t> kept;
};

// `groups` may be empty, and so may the examples' `wrong`.
GateCopies findCopies(const GateRows& examples, Indices groups, Indices rows);

}  // namespace coverset
