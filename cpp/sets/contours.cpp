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
        runs_(runsAtMost(scores, width_, threshold)),
        seen_(scores.size()) {
    std::ranges::fill(seen_, 0);
  }

  Contours trace() {
    for (std::size_t k = 0; k < runs_.size(); ++k) {
      if (!reached(runs_[k])) tracePolygon(k);
    }
    return std::move(contours_);
  }

 private:
  // seen_ has a bit for each direction in which a ring has left the point, and this one for
  // the start of a run.
  static constexpr std::uint8_t kReached = 16;

  [[nodiscard]] std::size_t index(Arrow at) const { return at.j * width_ + at.i; }
  [[nodiscard]] bool onGrid(Arrow at) const {
    return at.i >= 0 && at.j >= 0 && at.i < width_ && at.j < height_;
  }
  [[nodiscard]] bool inside(Arrow at) const {
    return onGrid(at) && scores_[index(at)] <= threshold_;
  }

  static Arrow startOf(Run run) {
    return {static_cast<int>(run.first), static_cast<int>(run.line), 3};
  }
  [[nodiscard]] bool reached(Run run) const { return (seen_[index(startOf(run))] & kReached) != 0; }

  // The first run that does not end before this point, in scan order.
  [[nodiscard]] std::size_t runAt(std::size_t line, std::size_t i) const {
    const auto before = [&](Run run) {
      return run.line < line || (run.line == line && run.end <= i);
    };
    return std::ranges::partition_point(runs_, before) - runs_.begin();
  }

  // Floods one connected part. Its first point in scan order lies on its outer ring, to the south.
  // Any other ring is a hole, and so has the end of a run to its west.
  void tracePolygon(std::size_t firstRun) {
    traceRing(startOf(runs_[firstRun]), false);
    std::vector<std::int32_t> pending;
    pending.push_back(firstRun);
    while (!pending.empty()) {
      const Run run = runs_[pending.back()];
      pending.pop_back();
      if (reached(run)) continue;
      seen_[index(startOf(run))] |= kReached;
      const Arrow east{static_cast<int>(run.end - 1), static_cast<int>(run.line), 0};
      if ((seen_[index(east)] & 1U) == 0) traceRing(east, true);
      for (const std::size_t line : {run.line - 1, run.line + 1}) {
        for (std::size_t k = runAt(line, run.first);
             k < runs_.size() && runs_[k].line == line && runs_[k].first < run.end; ++k) {
          pending.push_back(k);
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
  std::vector<Run> runs_;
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

void Grid::writeAxis(std::size_t axis, Output out) const {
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
