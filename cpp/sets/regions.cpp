#include "coverset/sets/regions.h"

#include <algorithm>

#include "coverset/base/error.h"

namespace coverset {

void Regions::add(Range piece, bool isOpen) {
  const double low = std::max(piece.min, range.min);
  const double high = std::min(piece.max, range.max);
  isOpen = isOpen && high == piece.max;
  if (low > high || (low == high && isOpen)) return;
  if (std::ssize(open) > starts.back() && low <= ends.back()) {
    ends.back() = std::max(ends.back(), high);
    open.back() = isOpen;
    return;
  }
  ends.push_back(low);
  ends.push_back(high);
  open.push_back(isOpen);
}

void Regions::endRow() { starts.push_back(open.size()); }

std::vector<Range> Regions::pieces(std::size_t row) const {
  std::vector<Range> found;
  for (std::int32_t k = starts.at(row); k < starts.at(row + 1); ++k) {
    const Values piece = view().ends.row(k);
    found.push_back({piece[0], piece[1]});
  }
  return found;
}

bool Regions::contains(std::size_t row, double y) const {
  const std::size_t count = starts.at(row + 1) - starts.at(row);
  const std::size_t first = starts[row];
  std::uint8_t contained = 0;
  regionsContain({{ends.data() + 2 * first, count, 2},
                  ConstFlags(open).subspan(first, count),
                  Indices(starts).subspan(row, 2)},
                 {&y, 1}, {&contained, 1});
  return contained != 0;
}

std::vector<double> Regions::sizes() const {
  std::vector<double> lengths(size());
  regionSizes(view(), lengths);
  return lengths;
}

Intervals Regions::hull() const {
  Intervals intervals(size());
  regionHulls(view(), range, intervals.out());
  return intervals;
}

void regionSizes(const RegionsView& regions, Output sizes) {
  for (std::size_t row = 0; row < sizes.size(); ++row) {
    sizes[row] = 0;
    for (std::int32_t k = regions.starts[row]; k < regions.starts[row + 1]; ++k) {
      const Values piece = regions.ends.row(k - regions.starts[0]);
      if (piece[1] > piece[0]) sizes[row] += piece[1] - piece[0];
    }
  }
}

void regionsContain(const RegionsView& regions, Values y, Flags contained) {
  requireFinite("y", y);
  for (std::size_t row = 0; row < y.size(); ++row) {
    contained[row] = 0;
    for (std::int32_t k = regions.starts[row]; k < regions.starts[row + 1]; ++k) {
      const std::size_t index = k - regions.starts[0];
      const Values piece = regions.ends.row(index);
      const bool belowEnd = regions.open[index] != 0 ? y[row] < piece[1] : y[row] <= piece[1];
      contained[row] |= static_cast<int>(y[row] >= piece[0] && belowEnd);
    }
  }
}

void regionHulls(const RegionsView& regions, Range range, const IntervalsOut& out) {
  for (std::size_t row = 0; row < out.lower.size(); ++row) {
    const std::size_t first = regions.starts[row] - regions.starts[0];
    const std::size_t end = regions.starts[row + 1] - regions.starts[0];
    if (first == end) {
      out.set(row, 1, -1, range);
    } else {
      out.set(row, regions.ends.row(first)[0], regions.ends.row(end - 1)[1], range);
    }
  }
}

}  // namespace coverset
