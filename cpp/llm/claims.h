// Claim filtering (Mohri and Hashimoto 2024). A response's score is the highest confidence among
// its false claims. Keeping only the claims strictly above a conformal threshold of these scores
// leaves no false one with probability 1 - alpha. Response i has the claims
// [starts[i], starts[i + 1]).
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// -infinity for a response with no false claim. Confidences {5, 3, 4} with only the first claim
// true give 4.
void claimScores(Values confidences, std::span<const std::uint8_t> correct, Indices starts,
                 Output scores);

}  // namespace coverset
