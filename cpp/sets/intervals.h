// Intervals, one for each row. Ends are included, and an empty interval has lower = upper, at its
// midpoint.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// Where to write intervals.
struct IntervalsOut {
  Output lower;
  Output upper;
  Flags empty;

  // Cuts [low, high] to the range, and stores it as row i.
  void set(std::size_t i, double low, double high, Range range) const;
  // Refuses arrays that do not all have this length.
  void requireRows(std::size_t rows) const;
};

struct Intervals {
  explicit Intervals(std::size_t rows = 0) : lower(rows), upper(rows), empty(rows) {}

  [[nodiscard]] std::size_t size() const { return lower.size(); }
  [[nodiscard]] bool contains(std::size_t row, double y) const {
    return empty[row] == 0 && lower[row] <= y && y <= upper[row];
  }
  IntervalsOut out() { return {lower, upper, empty}; }

  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<std::uint8_t> empty;
};

}  // namespace coverset
