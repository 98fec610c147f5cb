// The miss rates that one tracker follows, and how their sets are kept nested.
//
// Each level's rule proposes a threshold, and is then told whether the set that was issued missed.
// Two passes turn the proposals into nested sets:
//
//   1. A level that proposes the empty set empties the narrower ones, except a whole space.
//   2. Each set grows to hold the narrower ones.
//
// A level that proposes the whole space always gets it, so each rule keeps its own bound on too
// many misses. While a level proposes the empty set, it is covered only when a narrower one forces
// that, and it then has just the misses of that level, whose rate is higher. That bounds too few
// misses: docs/streams.md has the argument in full. At alphas 0.2, 0.1 and 0.05, the proposals 3, 2
// and 5 become 3, 3 and 5.
#pragma once

#include <array>

#include "coverset/sets/intervals.h"

namespace coverset {

inline constexpr std::size_t kMostLevels = 30;

// Bit i is set if the set of level i covered.
using LevelMask = std::int32_t;

class Levels {
 public:
  // In any order. Refuses an alpha that is repeated.
  explicit Levels(Values alphas);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t widest() const { return order_[size_ - 1]; }

  // The threshold of level i is thresholds[i * stride].
  void nest(double* thresholds, std::size_t stride) const;
  // Moves each empty interval of a row inside the wider ones. Level i has row + i * stride.
  void nestEmpty(const IntervalsOut& out, std::size_t row, std::size_t stride) const;

 private:
  std::size_t size_;
  // The narrowest first.
  std::array<std::uint8_t, kMostLevels> order_{};
};

}  // namespace coverset
