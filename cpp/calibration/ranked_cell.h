#pragma once

#include <algorithm>

#include "coverset/base/views.h"

namespace coverset {

// Scores in ascending order within each cell, for p-values and for weighted calibration
// (Tibshirani et al. 2019).
struct RankedScores {
  Values scores;
  // Cell c is [starts[c], starts[c + 1]).
  Indices starts;
  // The weight of each score and those after it in its cell, in `unit`s. Empty without weights
  // or clusters.
  Values tailWeights;
  double unit = 1;
};

// One cell of ranked scores, seen from one test point.
class RankedCell {
 public:
  RankedCell(const RankedScores& ranked, std::size_t cell, double testWeight)
      : ranked_(ranked),
        start_(ranked.starts[cell]),
        end_(ranked.starts[cell + 1]),
        own_(std::min(testWeight / ranked.unit, std::numeric_limits<double>::max())) {}

  [[nodiscard]] std::size_t start() const { return start_; }
  [[nodiscard]] Values scores() const { return ranked_.scores.subspan(start_, end_ - start_); }

  // The p-value of a score that has this many calibration scores below it.
  [[nodiscard, gnu::always_inline]] double pValue(std::size_t below) const {
    const double total = own_ + weightFrom(0);
    return total == 0 ? 1 : (own_ + weightFrom(below)) / total;
  }

  // The weight of the scores from this one on.
  [[nodiscard, gnu::always_inline]] double weightFrom(std::size_t index) const {
    const std::size_t at = start_ + index;
    return ranked_.tailWeights.empty() || at == end_ ? end_ - at : ranked_.tailWeights[at];
  }

 private:
  const RankedScores& ranked_;
  std::size_t start_;
  std::size_t end_;
  double own_;
};

}  // namespace coverset
