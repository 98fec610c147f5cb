#include "coverset/sets/contours.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "coverset/base/array.h"
#include "coverset/base/order.h"
#include "coverset/sets/score_scans.h"

namespace coverset {
namespace {

// East, north, west, south.
constexpr std::array<int, 4> kStepX{1, 0, -1, 0};
constexpr std::array<int, 4> kStepY{0, 1, 0, -1};

// A point of the grid, and a direction from it.
struct Arrow {
  int i, j, direction;

  [[nodiscard]] Arrow ahead() const {
    return {i + kStepX[direction], j + kStepY[direction], direction};
  }
  [[nodiscard]] Arrow turned(int quarters) const { return {i, j, (direction + quarters) % 4}; }
};

class Tracer {
 public:
  Tracer(const Grid& grid, Values scores, double threshold)
      : grid_(grid),
        width_(grid.lines[0].size()),
        height_(grid.lines[1].size()),
        scores_(scores),
        threshold_(threshold),
        seen_(scores.size()) {
    std::ranges::fill(seen_, 0);
  }

  Contours trace() {
    for (const int k : indicesAtMost(scores_, threshold_)) {
      if (seen_[k] == 0) tracePolygon(k % width_, k / width_);
    }
    return std::move(contours_);
  }

 private:
  // seen_ has a bit for each direction in which a ring has left the point, and this one.
  static constexpr std::uint8_t kReached = 16;

  [[nodiscard]] std::size_t index(Arrow at) const { return at.j * width_ + at.i; }
  [[nodiscard]] bool onGrid(Arrow at) const {
    return at.i >= 0 && at.j >= 0 && at.i < width_ && at.j < height_;
  }
  [[nodiscard]] bool inside(Arrow at) const {
    return onGrid(at) && scores_[index(at)] <= threshold_;
  }

  // Floods one connected part, a run along x at a time. Its first point in scan order lies on its
  // outer ring, to the south. Any other ring is a hole, and so has the part to its west somewhere.
  void tracePolygon(int i, int j) {
    traceRing({i, j, 3}, false);
    std::vector<std::int32_t> pending;
    pending.push_back(index({i, j, 0}));
    while (!pending.empty()) {
      int first = pending.back();
      pending.pop_back();
      if ((seen_[first] & kReached) != 0) continue;
      const int row = first / width_;
      const int rowStart = row * width_;
      while (first > rowStart && scores_[first - 1] <= threshold_) --first;
      int end = first;
      for (; end < rowStart + width_ && scores_[end] <= threshold_; ++end) seen_[end] |= kReached;
      if ((seen_[end - 1] & 1U) == 0) traceRing({end - 1 - rowStart, row, 0}, true);
      for (const int side : {-1, 1}) {
        if (row + side < 0 || row + side == height_) continue;
        const Values beside = scores_.first(end + side * width_);
        std::size_t k = first + side * width_;
        while ((k = firstAtMost(beside, threshold_, k)) < beside.size()) {
          if ((seen_[k] & kReached) == 0) pending.push_back(k);
          while (k < beside.size() && beside[k] <= threshold_) ++k;
        }
      }
    }
  }

  // Walks the arrows that point from inside to outside, keeping the inside on the left.
  void traceRing(Arrow arrow, bool hole) {
    const std::size_t first = contours_.points.size();
    while (((seen_[index(arrow)] >> arrow.direction) & 1) == 0) {
      seen_[index(arrow)] |= 1U << arrow.direction;
      addCrossing(arrow);
      const Arrow beside = arrow.turned(1).ahead().turned(3);
      arrow = !inside(beside)           ? arrow.turned(1)
              : !inside(beside.ahead()) ? beside
                                        : beside.ahead().turned(3);
    }
    addCrossing(arrow);
    const Values ring = Values(contours_.points).subspan(first);
    for (std::size_t k = 2; k < ring.size(); k += 2) {
      contours_.area += (ring[k - 2] + ring[k] - 2 * ring[0]) * (ring[k + 1] - ring[k - 1]) / 2;
    }
    contours_.rings.push_back(ring.size() / 2);
    contours_.rings.push_back(hole);
  }

  void addCrossing(Arrow arrow) {
    const Arrow next = onGrid(arrow.ahead()) ? arrow.ahead() : arrow;
    const double inner = scores_[index(arrow)];
    const double rise = scores_[index(next)] - inner;
    // Where a density ends it can be at its highest, so the outline goes round the whole cell.
    const double share = rise > 0 && rise < kInfinity ? (threshold_ - inner) / rise : 1;
    contours_.points.push_back(grid_.between(0, arrow.i, next.i, share));
    contours_.points.push_back(grid_.between(1, arrow.j, next.j, share));
  }

  const Grid& grid_;
  int width_;
  int height_;
  Values scores_;
  double threshold_;
  Array<std::uint8_t> seen_;
  Contours contours_;
};

}  // namespace

double along(Range range, double index, std::size_t size) {
  return range.min + (range.max - range.min) * (index / (size - 1));
}

Grid Grid::even(Range x, Range y, std::size_t size) {
  Grid grid{{}, std::array{x, y}};
  for (std::size_t i = 0; i < size; ++i) {
    grid.lines[0].push_back(along(x, i, size));
    grid.lines[1].push_back(along(y, i, size));
  }
  return grid;
}

double Grid::between(int axis, int from, int to, double share) const {
  const std::vector<double>& own = lines[axis];
  if (frame) return along((*frame)[axis], from + share * (to - from), own.size());
  return own[from] + share * (own[to] - own[from]);
}

void Grid::writePoints(std::size_t axis, Output out) const {
  const std::size_t width = lines[0].size();
  for (std::size_t j = 0; j < lines[1].size(); ++j) {
    if (axis == 0) {
      std::ranges::copy(lines[0], &out[j * width]);
    } else {
      fill(out.subspan(j * width, width), lines[1][j]);
    }
  }
}

std::vector<Values> Contours::split() const {
  std::vector<Values> all;
  Values rest = points;
  for (std::size_t ring = 0; ring < rings.size(); ring += 2) {
    all.push_back(rest.first(2 * static_cast<std::size_t>(rings[ring])));
    rest = rest.subspan(all.back().size());
  }
  return all;
}

RingSpan::RingSpan(Values ring, Values lines, int axis) {
  for (std::size_t k = axis; k < ring.size(); k += 2) {
    extent = {std::min(extent.min, ring[k]), std::max(extent.max, ring[k])};
  }
  first = std::max<std::size_t>(countBelow(lines, extent.min), 1) - 1;
  last = std::min(countBelow(lines, extent.max), lines.size() - 1);
}

Contours traceContours(const Grid& grid, Values scores, double threshold) {
  return Tracer(grid, scores, threshold).trace();
}

}  // namespace coverset
