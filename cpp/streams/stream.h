// A stream is one step ahead of one series. It has rules and counts of its own, so it gives the
// sets that a tracker of that stream alone would, and keeps the same bound.
#pragma once

#include <memory>
#include <vector>

#include "coverset/streams/levels.h"
#include "coverset/streams/rule.h"

namespace coverset {

// Series times steps times levels.
inline constexpr std::size_t kMostStreams = 1'000'000;

struct StreamKey {
  // The series of whatever names none.
  static constexpr std::int32_t kUnnamed = -1;
  // As either part, when asking for counts: all of them together.
  static constexpr std::int32_t kAll = -2;

  // A code from 0.
  std::int32_t series = kUnnamed;
  // How far ahead the prediction is, from 1.
  std::int32_t step = 1;
};

// The stream of each past row. By default, all are the unnamed series one step ahead.
struct RowStreams {
  Indices series = {};
  Indices steps = {};
  // If above 0, the rows are paths of this many steps, end to end, and `series` has a code a path.
  std::size_t pathLength = 0;

  [[nodiscard]] bool any() const { return !series.empty() || !steps.empty() || pathLength > 0; }

  StreamKey operator[](std::size_t row) const {
    const std::size_t length = pathLength > 0 ? pathLength : 1;
    return {series.empty() ? StreamKey::kUnnamed : series[row / length],
            steps.empty() ? static_cast<std::int32_t>(row % length + 1) : steps[row]};
  }
};

struct TrackerStatus {
  // Predictions so far. In a whole tracker that is the latest id, since ids count from 1.
  double issued = 0;
  // Predictions with feedback, and how many of them missed at the first level.
  double steps = 0;
  double misses = 0;
  // Scores learned from, a warm start included.
  double seen = 0;
  // Predictions that await feedback.
  double pending = 0;
  // The misses at each level after the first.
  std::vector<double> otherMisses = {};

  void count(LevelMask covered) {
    ++steps;
    misses += ~covered & 1;
    for (double& other : otherMisses) other += ~(covered >>= 1) & 1;
  }
};

struct Stream {
  // One for each side of each level. None until the stream is first used.
  std::vector<std::unique_ptr<Rule>> rules;
  TrackerStatus status;
  // Its first row in the replay that is under way.
  std::size_t firstRow = 0;
};

}  // namespace coverset
