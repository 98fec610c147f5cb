// The level set {score <= threshold} of a score on a grid of points, as polygons with holes.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// The place of line `index` among `size` even ones.
double along(Range range, double index, std::size_t size);

// The points where ascending lines along x and along y cross. Scores on it run along x first.
struct Grid {
  static Grid even(Range x, Range y, std::size_t size);

  [[nodiscard]] std::size_t size() const { return lines[0].size() * lines[1].size(); }
  void writeAxis(std::size_t axis, Output out) const;

  // The coordinate that lies a share of the way from one line to another.
  [[nodiscard]] double between(int axis, int from, int to, double share) const;

  std::array<std::vector<double>, 2> lines;
  // The ends of an even grid, from which points between its lines are placed with less rounding.
  std::optional<std::array<Range, 2>> frame;
};

// Rings in order of polygon, each polygon's outer ring (anticlockwise) before its holes
// (clockwise). A ring's last point repeats its first.
struct Contours {
  // x and y of each point.
  std::vector<double> points;
  // For each ring: its number of points, and 1 if it is a hole.
  std::vector<std::int32_t> rings;
  double area = 0;

  // The points of each ring.
  [[nodiscard]] std::vector<Values> split() const;
};

// The lines of a grid that enclose a ring, and the ring's own extent, along one axis.
struct RingSpan {
  RingSpan(Values ring, Values lines, int axis);

  Range extent{kInfinity, -kInfinity};
  std::size_t first;
  std::size_t last;
};

// Marching squares. The set is cut at the grid's border.
Contours traceContours(const Grid& grid, Values scores, double threshold);

}  // namespace coverset
