// Sets on the line that come in pieces.
#pragma once

#include <vector>

#include "coverset/sets/band.h"

namespace coverset {

// Collects each row's pieces, cut to a range, with those that touch merged.
class RegionWriter {
 public:
  explicit RegionWriter(Range range) : range_(range) {}

  // Pieces come in order. An open piece leaves out its upper end, as a bin does.
  void add(Range piece, bool open = false);
  void endRow();

  // The lower and upper end of each piece, whether it is open, and where each row's start.
  std::vector<double> ends;
  std::vector<std::uint8_t> open;
  std::vector<std::int32_t> starts{0};

 private:
  Range range_;
};

// Row i has the pieces [starts[i] - starts[0], starts[i + 1] - starts[0]).
struct RegionsView {
  Matrix<const double> ends;
  std::span<const std::uint8_t> open;
  Indices starts;
};

void regionSizes(const RegionsView& regions, Output sizes);
void regionsContain(const RegionsView& regions, Values y, Flags contained);
// The least interval around each region. An empty one sits at the point of `range` nearest 0.
void regionHulls(const RegionsView& regions, Range range, const IntervalsOut& out);

}  // namespace coverset
