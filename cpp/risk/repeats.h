// Finds rows that were copied, as by a join. Copies pass for independent evidence, and so would
// certify a threshold that the distinct rows do not.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

struct Repeats {
  // How often every row occurs: the factor that the counts of equal rows share.
  std::size_t factor = 1;
  // Many repeat, unevenly, and equal ones agree on their flag. They may be copies or common cases,
  // which nothing in the rows tells apart.
  bool suspected = false;
  // The rows that are left with one in every `factor` of equal ones, in their order.
  std::vector<std::int32_t> kept;
};

// Wherever copies are found, half of the rows repeat, so a look at a few can spare the sort.
bool anyRepeats(Values keys);

// Equal rows have equal keys. `flags` marks the rarer outcome, and may be empty.
Repeats findRepeats(Values keys, ConstFlags flags);

}  // namespace coverset
