#include "coverset/sets/plane_survey.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/order.h"
#include "coverset/sets/score_scans.h"

namespace coverset {
namespace {

// These reach about a million windows past each side.
constexpr int kOuterLines = 16;
constexpr double kOuterReach = 1e6;
constexpr std::size_t kMostLines = 1024;
constexpr int kMostRounds = 32;
// A thin ridge has a dip in every cell that it crosses, and would take all the time there is.
constexpr std::size_t kMostProbesOnDips = 100'000;
// An island across this many lines has its area to about 1%.
constexpr std::size_t kIslandLines = 16;

// Into how many parts each interval of each axis is to be split.
class Splits {
 public:
  explicit Splits(const Grid& grid) : grid_(grid) {
    for (const int axis : {0, 1}) parts_[axis].assign(grid.lines[axis].size() - 1, 1);
  }

  // The intervals between two lines.
  void ask(int axis, std::size_t first, std::size_t last, int parts) {
    for (std::size_t i = first; i < last; ++i) parts_[axis][i] = std::max(parts_[axis][i], parts);
  }

  // The grid with its new lines. An axis that would get too many stays as it is.
  [[nodiscard]] Grid applied() const {
    Grid finer;
    for (const int axis : {0, 1}) {
      const std::vector<double>& old = grid_.lines[axis];
      std::vector<double>& lines = finer.lines[axis];
      for (std::size_t i = 0; i + 1 < old.size(); ++i) {
        const double width = old[i + 1] - old[i];
        const int parts = width > 1e-12 * std::abs(old[i]) ? parts_[axis][i] : 1;
        for (int part = 0; part < parts; ++part) lines.push_back(old[i] + width * part / parts);
      }
      lines.push_back(old.back());
      if (lines.size() > kMostLines) lines = old;
    }
    return finer;
  }

 private:
  const Grid& grid_;
  std::array<std::vector<int>, 2> parts_;
};

// Calls visit(i, j) at each lowest point outside the set that is sharp enough to reach it nearby.
template <class Visit>
void forEachDip(const Grid& grid, Values scores, double threshold, Visit visit) {
  const auto& [xs, ys] = grid.lines;
  const auto skew = [](Values lines, std::size_t i) {
    const double ratio = (lines[i + 1] - lines[i]) / (lines[i] - lines[i - 1]);
    return std::max(ratio, 1 / ratio);
  };
  for (std::size_t j = 1; j + 1 < ys.size(); ++j) {
    const Values line = scores.subspan(j * xs.size(), xs.size());
    for (std::size_t i = 1; i + 1 < xs.size(); ++i) {
      if (line[i] > threshold) i = skipSlope(line, threshold, i);
      if (i + 1 == xs.size()) break;
      const double* at = &line[i];
      if (!(*at > threshold && *at < at[-1] && *at <= at[1])) continue;
      Range around{kInfinity, -kInfinity};
      for (const double* row : {at - xs.size(), at, at + xs.size()}) {
        for (const double score : {row[-1], row[0], row[1]}) {
          around = {std::min(around.min, score), std::max(around.max, score)};
        }
      }
      const double reach = 4 * (around.max - *at) * std::max(skew(xs, i), skew(ys, j));
      if (around.min == *at && reach > *at - threshold) visit(i, j);
    }
  }
}

Grid withFinerIslands(const Grid& grid, const Contours& contours, const DrawnSet& drawn) {
  Splits splits(grid);
  for (const Values ring : contours.split()) {
    if (drawn.holds(ring)) continue;
    for (const int axis : {0, 1}) {
      const Values lines = grid.lines[axis];
      const auto [span, first, last] = RingSpan(ring, lines, axis);
      for (std::size_t i = first; i < last; ++i) {
        const double parts = kIslandLines * (lines[i + 1] - lines[i]) / (span.max - span.min);
        if (parts > 1) splits.ask(axis, i, i + 1, std::ceil(std::min(8.0, parts)));
      }
    }
  }
  return splits.applied();
}

// The mass of a density on a grid, integrated along each axis in turn.
std::array<Integral, 2> integrals(const Grid& grid, Values scores) {
  const auto& [xs, ys] = grid.lines;
  const auto width = [](Values lines, std::size_t i) {
    return (lines[std::min(i + 1, lines.size() - 1)] - lines[std::max<std::size_t>(i, 1) - 1]) / 2;
  };
  std::vector<double> byX(xs.size());
  std::vector<double> byY(ys.size());
  std::vector<double> heights(xs.size());
  for (std::size_t j = 0; j < ys.size(); ++j) {
    heightsOf(scores.subspan(j * xs.size(), xs.size()), heights);
    addScaled(heights, width(ys, j), byX);
    byY[j] = trapezoid(xs, heights);
  }
  return {{{xs, byX}, {ys, byY}}};
}

// Lines that only rounding tells apart count as one.
void merge(std::vector<double>& lines) {
  sortValues(lines);
  const auto same = [](double a, double b) { return b - a <= 1e-13 * std::abs(a); };
  lines.erase(std::ranges::unique(lines, same).begin(), lines.end());
}

}  // namespace

int DrawnSet::cornersAround(double x, double y) const {
  const std::size_t width = grid.lines[0].size();
  const std::size_t i = countBelow(grid.lines[0], x);
  const std::size_t j = countBelow(grid.lines[1], y);
  if (i == 0 || j == 0 || i == width || j == grid.lines[1].size()) return 0;
  const std::uint8_t* above = &inside[j * width + i];
  const std::uint8_t* below = above - width;
  return above[0] + above[-1] + below[0] + below[-1];
}

bool DrawnSet::holds(Values ring) const {
  const auto fitsCell = [&](int axis) {
    const Values lines = grid.lines[axis];
    const Range extent = RingSpan(ring, lines, axis).extent;
    return extent.max - extent.min < lines[1] - lines[0];
  };
  return holds(ring[0], ring[1]) && !(fitsCell(0) && fitsCell(1));
}

void PlaneSurvey::surround(Range x, Range y, std::size_t size) {
  Grid window = Grid::even(x, y, size);
  const double growth = std::exp(std::log(kOuterReach * size) / kOuterLines);
  cell_ = 1;
  for (std::vector<double>& lines : window.lines) {
    const Range ends{lines.front(), lines.back()};
    double reach = lines[1] - lines[0];
    cell_ *= reach;
    for (int k = 0; k < kOuterLines && std::isfinite(reach *= growth); ++k) {
      lines.insert(lines.end(), {ends.min - reach, ends.max + reach});
    }
  }
  include(window, 1);
}

void PlaneSurvey::include(const Grid& other, std::size_t step) {
  for (const int axis : {0, 1}) {
    for (std::size_t i = 0; i < other.lines[axis].size(); i += step)
      grid_.lines[axis].push_back(other.lines[axis][i]);
    merge(grid_.lines[axis]);
  }
}

void PlaneSurvey::includeDips(const Grid& other, Values scores) {
  Grid dips;
  forEachDip(other, scores, threshold_, [&](std::size_t i, std::size_t j) {
    for (std::size_t k = 0; k < 3 && dips.lines[0].size() < kMostLines / 8; ++k) {
      dips.lines[0].push_back(other.lines[0][i + k - 1]);
      dips.lines[1].push_back(other.lines[1][j + k - 1]);
    }
  });
  include(dips, 1);
}

bool PlaneSurvey::grow(Grid finer) {
  if (round_ >= kMostRounds || finer.size() == grid_.size()) return false;
  grid_ = std::move(finer);
  ++round_;
  return true;
}

bool PlaneSurvey::refineDips(Values scores, const DrawnSet& drawn) {
  if (probesOnDips_ > kMostProbesOnDips) return false;
  Splits splits(grid_);
  forEachDip(grid_, scores, threshold_, [&](std::size_t i, std::size_t j) {
    if (drawn.holds(grid_.lines[0][i], grid_.lines[1][j])) return;
    splits.ask(0, i - 1, i + 1, 4);
    splits.ask(1, j - 1, j + 1, 4);
  });
  if (!grow(splits.applied())) return false;
  probesOnDips_ += grid_.size();
  return true;
}

bool PlaneSurvey::refineForMass(Values scores, const DrawnSet& drawn) {
  const std::array<Integral, 2> along = integrals(grid_, scores);
  const double error = along[0].error + along[1].error;
  mass_ = along[0].mass;
  missedMass_ = false;
  const bool addsUp = check_.addsUp(mass_);
  if (addsUp && error <= check_.tolerance) return false;
  if (refineDips(scores, drawn)) return true;
  const double least = leastOf(scores);
  const MassCheck check = addsUp ? check_ : check_.given(least);
  const MassCheck::Next next = check.next(mass_, error, cell_);
  if (next == MassCheck::Next::kStop) return false;
  Splits rough(grid_);
  Splits worst(grid_);
  Splits all(grid_);
  for (const int axis : {0, 1}) {
    const std::size_t count = along[axis].errors.size();
    all.ask(axis, 0, count, 2);
    for (std::size_t i = 0; i < count; ++i) {
      if (along[axis].rough(i)) rough.ask(axis, i, i + 1, 2);
      if (16 * along[axis].errors[i] > error) worst.ask(axis, i, i + 1, 8);
    }
  }
  // Where the mass is unseen, measuring the rest ever better would use up the lines.
  const bool worthMeasuring = 2 * error > std::abs(mass_ - 1);
  // A pole needs many rounds in one place, so it gets them before the lines are used up.
  const bool measure = next == MassCheck::Next::kMeasureBetter;
  if (measure && worthMeasuring && (grow(worst.applied()) || grow(rough.applied()))) return true;
  if (grow(all.applied())) {
    cell_ /= 4;
    return true;
  }
  if (measure && (grow(worst.applied()) || grow(rough.applied()))) return true;
  // Cells in the plane are coarse, and other rows may simply be narrower, so it takes more
  // evidence.
  missedMass_ = check.missed(mass_, error, cell_ / 20, least);
  return false;
}

bool PlaneSurvey::refine(Values scores, const DrawnSet& drawn) {
  if (grow(withFinerIslands(grid_, traceContours(grid_, scores, threshold_), drawn))) return true;
  return check_.kind == MassCheck::Kind::kNoDensity ? refineDips(scores, drawn)
                                                    : refineForMass(scores, drawn);
}

}  // namespace coverset
