// The latest scores of a stream, ready to be ranked. A step costs O(log capacity), amortised.
//
// Most rules ask only for high ranks, so only the scores from a cut up are kept sorted, and most
// steps touch none of them. The cut changes no answer: a question below it sorts the rest first.
#pragma once

#include <algorithm>
#include <vector>

#include "coverset/streams/saved_numbers.h"
#include "coverset/streams/sorted_blocks.h"

namespace coverset {

// Trackers add and subtract scores, which needs room below the largest double.
inline constexpr double kLargestScore = 1e300;

class ScoreWindow {
 public:
  explicit ScoreWindow(std::size_t capacity) : capacity_(capacity) {}

  // Drops the oldest score when full.
  void add(double score);

  [[nodiscard]] std::size_t size() const { return ring_.size(); }

  // The k-th smallest score, for k in 1..size().
  [[nodiscard]] double smallest(std::size_t k) {
    const std::size_t depth = size() + 1 - k;
    reach(depth);
    return sorted_.smallest(sorted_.size() + 1 - depth);
  }
  // The largest score minus the smallest. The window must not be empty.
  [[nodiscard]] double range() { return smallest(size()) - smallest(1); }
  // The conformal threshold: infinite at or below level 0, and -infinity at or above 1.
  [[nodiscard]] double threshold(double level);
  // The score is within threshold(level) exactly when this exceeds the level.
  [[nodiscard]] double pValue(double score);

  void state(Archive& archive);

 private:
  // Makes sure that the `depth` largest scores are sorted.
  void reach(std::size_t depth) {
    deepest_ = std::max(deepest_, depth);
    if (depth > sorted_.size()) sortFrom(-kInfinity);
  }
  void sortFrom(double cut);
  void review();

  std::size_t capacity_;
  std::vector<double> ring_;
  std::size_t oldest_ = 0;
  SortedBlocks sorted_;
  double cut_ = -kInfinity;
  // The greatest depth asked for since the last review.
  std::size_t deepest_ = 0;
};

}  // namespace coverset
