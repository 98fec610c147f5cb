// Sets on the line that come in pieces.
#pragma once

#include <vector>

#include "coverset/sets/intervals.h"

namespace coverset {

// Row i has the pieces [starts[i] - starts[0], starts[i + 1] - starts[0]).
struct RegionsView {
  Matrix<const double> ends;
  std::span<const std::uint8_t> open;
  Indices starts;
};

// A set for each row. Its pieces are sorted and disjoint.
struct Regions {
  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::vector<Range> pieces(std::size_t row) const;
  [[nodiscard]] bool contains(std::size_t row, double y) const;
  // The total length of each set.
  [[nodiscard]] std::vector<double> sizes() const;
  // The least interval around each set. It covers at least as often.
  [[nodiscard]] Intervals hull() const;
  [[nodiscard]] RegionsView view() const { return {{ends.data(), open.size(), 2}, open, starts}; }

  // Adds a piece to the row being written, cut to the range and merged with one that it touches.
  // Pieces come in order. An open piece leaves out its upper end, as a bin does.
  void add(Range piece, bool isOpen = false);
  void endRow();

  Range range = {};
  // The lower and upper end of each piece, whether it is open, and where each row's start.
  std::vector<double> ends = {};
  std::vector<std::uint8_t> open = {};
  std::vector<std::int32_t> starts = {0};
};

void regionSizes(const RegionsView& regions, Output sizes);
void regionsContain(const RegionsView& regions, Values y, Flags contained);
// The least interval around each region. An empty one sits at the point of `range` nearest 0.
void regionHulls(const RegionsView& regions, Range range, const IntervalsOut& out);

}  // namespace coverset
