#include "coverset/sets/candidates.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/simd/members.h"
#include "coverset/base/simd/scan.h"

namespace coverset {

std::size_t ScoredCandidates::checkedRows() const {
  if (columns > 0) {
    requireLength("scores", scores.size(), rows() * columns);
  } else if (starts.empty() || starts[0] != 0 ||
             static_cast<std::size_t>(starts.back()) != scores.size() ||
             !std::ranges::is_sorted(starts)) {
    refuseAs("shape-mismatch", "starts", "must rise from 0 to the number of scores");
  }
  return rows();
}

void ScoredCandidates::requireScores() const {
  if (!std::isnan(simd::sum(scores))) return;
  const std::size_t at = simd::firstOutside(scores, -kInfinity, kInfinity);
  if (at == scores.size()) return;
  std::size_t row = 0;
  while (start(row + 1) <= at) ++row;
  refuse("scores", "must be a number", scores[at], row, at - start(row));
}

std::size_t candidateSets(const ScoredCandidates& rows, PerRow thresholds, Flags bits,
                          Output keys) {
  rows.requireScores();
  simd::MemberWriter<double> members(bits, keys);
  // When one threshold serves every row, they are a single long row.
  const std::size_t count = rows.rows();
  const std::size_t step = thresholds.shared() ? count : 1;
  for (std::size_t row = 0; row < count; row += step) {
    const std::size_t first = rows.start(row);
    members.keepAtMost(rows.scores.subspan(first, rows.start(row + step) - first), thresholds[row]);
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
