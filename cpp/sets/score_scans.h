// The passes that the searches make over every score of a grid.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

void fill(Output values, double value);
// Changes the sign of each.
void negate(Output values);

// Passes over NaN.
double leastOf(Values scores);
// The index of the first score from `from` on that is at most the level, or the size.
std::size_t firstAtMost(Values scores, double level, std::size_t from = 0);

// Neighbouring points of one line of a grid. `end` is past the last.
struct Run {
  std::size_t line, first, end;
};
// Where the scores are at most the level, in order. Each line has `width` of them.
std::vector<Run> runsAtMost(Values scores, std::size_t width, double level);

// The index of the first NaN, or the size.
std::size_t firstNaN(Values values);

// Passes over the scores from `from` on, which is at least 1, that are on a slope above the level:
// both neighbours are above it, and one is lower. Returns where it stopped, which may be early.
std::size_t skipSlope(Values scores, double level, std::size_t from);

}  // namespace coverset
