// Rows that were labelled with known but unequal chances, such as every deferred question and one
// answer in twenty. Keeping a row with the least chance over its own gives every row of the traffic
// the same chance to be kept, so the kept rows are a plain random sample and exact methods apply.
//
// Of rows with chances 1 and 0.05, it keeps one in twenty of the first kind and all of the second.
#pragma once

#include <vector>

#include "coverset/base/random.h"
#include "coverset/base/views.h"

namespace coverset {

// In place of a chance: the row belongs to a separate random sample, and is always kept.
inline constexpr double kRandomSample = -1;
// Far below any audit rate. It keeps the traffic that the rows stand for finite.
inline constexpr double kLeastChance = 1e-9;

inline bool keepsRow(double chance, double least, Random& random) {
  return random.uniform() * chance <= least;
}

// The rows that are kept, in their order. No row of the traffic may have a chance below both
// `least` and those of all the rows. With `groups`, that goes for each.
std::vector<std::int32_t> fairSample(Values chances, double least, Indices rows, Random& random,
                                     Indices groups = {}, std::size_t groupCount = 0);

void requireLeastChance(double least);
// For a stream, which must declare its least chance. `chances` may be empty only if that is 1.
void requireChances(Values chances, std::size_t rows, double least);

}  // namespace coverset
