#include "coverset/llm/claims.h"

#include <algorithm>

namespace coverset {

void claimScores(Values confidences, std::span<const std::uint8_t> correct, Indices starts,
                 Output scores) {
  for (std::size_t response = 0; response < scores.size(); ++response) {
    double highest = -kInfinity;
    for (auto claim = starts[response]; claim < starts[response + 1]; ++claim) {
      if (correct[claim] == 0) highest = std::max(highest, confidences[claim]);
    }
    scores[response] = highest;
  }
}

}  // namespace coverset
