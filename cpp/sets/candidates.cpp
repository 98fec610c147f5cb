#include "coverset/sets/candidates.h"

#include <algorithm>

#include "coverset/base/error.h"
#include "coverset/base/simd/members.h"
#include "coverset/base/simd/scan.h"

namespace coverset {

void requireCandidateScores(Values scores, Indices starts) {
  const auto at = static_cast<std::int32_t>(simd::firstOutside(scores, -kInfinity, kInfinity));
  if (at == std::ssize(scores)) return;
  const auto row = std::ranges::upper_bound(starts, at) - starts.begin() - 1;
  refuse("scores", "must be a number", scores[at], row, at - starts[row]);
}

std::size_t candidateSets(Values scores, Indices starts, PerRow thresholds, Flags bits,
                          Output keys) {
  requireCandidateScores(scores, starts);
  simd::MemberWriter<double> members(bits, keys);
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    const double threshold = thresholds[row];
    for (const double score : scores.subspan(starts[row], starts[row + 1] - starts[row])) {
      members.add(-score, score <= threshold);
    }
  }
  return members.finish();
}

void countMembers(std::span<const std::uint8_t> bits, Indices starts, Output sizes) {
  for (std::size_t row = 0; row < sizes.size(); ++row) {
    int count = 0;
    for (std::int32_t at = starts[row]; at < starts[row + 1];) {
      const int taken = std::min(8 - at % 8, starts[row + 1] - at);
      count += std::popcount((bits[at / 8] >> (at % 8)) & ((1U << taken) - 1));
      at += taken;
    }
    sizes[row] = count;
  }
}

}  // namespace coverset
