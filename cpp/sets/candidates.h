// Sets over candidates that the caller has scored. Row i has the candidates
// [starts[i], starts[i + 1]).
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// Refuses NaN, naming its row and its place in the row.
void requireCandidateScores(Values scores, Indices starts);

// Keeps the candidates whose score is at most their row's threshold. Writes them as
// simd::MemberWriter does, with negated scores as keys, and returns the number of members.
std::size_t candidateSets(Values scores, Indices starts, PerRow thresholds, Flags bits,
                          Output keys);

// The number of set bits in each row.
void countMembers(std::span<const std::uint8_t> bits, Indices starts, Output sizes);

}  // namespace coverset
