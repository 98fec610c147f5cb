// Sets over candidates that the caller has scored.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// Rows of any lengths, end to end. Row i has the scores [starts[i], starts[i + 1]).
struct ScoredCandidates {
  Values scores;
  Indices starts = {};
  // If above 0, every row has this many, and `starts` is not read.
  std::size_t columns = 0;

  [[nodiscard]] std::size_t rows() const {
    return columns > 0 ? scores.size() / columns : starts.size() - 1;
  }
  [[nodiscard]] std::size_t start(std::size_t row) const {
    return columns > 0 ? row * columns : starts[row];
  }

  // Refuses rows that do not divide the scores.
  [[nodiscard]] std::size_t checkedRows() const;
  // Refuses NaN, naming its row and its place in the row.
  void requireScores() const;
};

// Keeps the candidates whose score is at most their row's threshold. Writes them as
// simd::MemberWriter does, with negated scores as keys, and returns the number of members.
std::size_t candidateSets(const ScoredCandidates& rows, PerRow thresholds, Flags bits, Output keys);

// The number of set bits in each row, which starts as in ScoredCandidates.
void countMembers(std::span<const std::uint8_t> bits, Indices starts, Output sizes);

}  // namespace coverset
