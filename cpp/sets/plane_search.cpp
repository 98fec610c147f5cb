#include "coverset/sets/plane_search.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "coverset/sets/score_scans.h"

namespace coverset {
namespace {

constexpr int kMostFrames = 14;
// The survey starts with about this many lines across the window, and as many across the frame.
constexpr std::size_t kSurveyLines = 24;
// A thin set gets a finer grid, unless the caller has asked for a sketch.
constexpr std::size_t kSketchSize = 32;
constexpr std::size_t kFinestSize = 1024;
constexpr std::size_t kSpeckPoints = 24;
// A density 20 times the threshold's.
constexpr double kDense = 3;
constexpr int kDifferences = 8;
constexpr std::size_t kCheckedEvery = 8;

enum class Framing {
  // The set is inside the grid and fills enough of it to be drawn well.
  kGood,
  // It reaches the border, or the score falls toward it. The frame has been widened there.
  kWidened,
  // It covers few points or none. The frame has closed in on it, or on the lowest score.
  kNarrowed,
};

Framing reframe(std::array<Range, 2>& frame, std::size_t size, std::span<const Run> runs) {
  const double last = size - 1;
  std::array<Range, 2> used{{{last, 0}, {last, 0}}};
  for (const Run& run : runs) {
    used[0] = {std::min<double>(used[0].min, run.first),
               std::max<double>(used[0].max, run.end - 1)};
    used[1] = {std::min<double>(used[1].min, run.line), static_cast<double>(run.line)};
  }
  const auto touches = [&](Range span) { return span.min == 0 || span.max == last; };
  const auto small = [&](Range span) { return span.max - span.min + 6 < last / 3; };
  const bool widen = touches(used[0]) || touches(used[1]);
  if (!widen && !small(used[0]) && !small(used[1])) return Framing::kGood;
  for (const int axis : {0, 1}) {
    const auto [low, high] = used[axis];
    const Range next = widen ? Range{low == 0 ? -last : 0, high == last ? 2 * last : last}
                             : Range{low - 3, high + 3};
    frame[axis] = {along(frame[axis], next.min, size), along(frame[axis], next.max, size)};
  }
  return widen ? Framing::kWidened : Framing::kNarrowed;
}

// The share of the set's points that lie on its edge. A band five points across has 0.4.
// None of them is on the grid's border.
double edgeShare(std::span<const Run> runs, const std::uint8_t* inside, std::size_t size) {
  std::size_t points = 0;
  std::size_t inner = 0;
  for (const auto [line, first, end] : runs) {
    points += end - first;
    const std::uint8_t* below = inside + (line - 1) * size;
    const std::uint8_t* above = inside + (line + 1) * size;
    for (std::size_t i = first + 1; i + 1 < end; ++i) inner += below[i] & above[i];
  }
  return points == 0 ? 0 : 1 - static_cast<double>(inner) / points;
}

// The trapezoid rule's error on even points, in steps. Differences of a high order keep half the
// height of each jump and enough of each kink, but unlike Integral's estimate they leave next to
// nothing of a smooth curve. Overwrites the heights.
[[gnu::noinline]] double roughness(Output heights) {
  double sum = 0;
  for (int order = 1; order <= kDifferences; ++order) {
    double last = 0;
    for (double& height : heights) height -= std::exchange(last, height);
    // A bound on the differences past the end.
    sum = 2 * sum + std::abs(last);
  }
  for (const double difference : heights) sum += std::abs(difference);
  return sum / (1 << kDifferences);
}

struct RoughMass {
  double mass = 1;
  double error = 0;
};

RoughMass roughMass(const Grid& grid, Values scores) {
  const auto& [xs, ys] = grid.lines;
  Array<double> heights(xs.size());
  Array<double> byY(ys.size());
  double alongX = 0;
  for (std::size_t j = 0; j < ys.size(); ++j) {
    roughHeightsOf(scores.subspan(j * xs.size(), xs.size()), heights);
    byY[j] = trapezoid(xs, heights);
    // An edge short enough to fall between these lines shows along y.
    if (j % kCheckedEvery == 0) alongX += roughness(heights);
  }
  const double mass = trapezoid(ys, byY);
  return {mass, (kCheckedEvery * alongX * (xs[1] - xs[0]) + roughness(byY)) * (ys[1] - ys[0])};
}

}  // namespace

PlaneSearch::PlaneSearch(Range x, Range y, std::size_t size, double threshold, MassCheck check)
    : window_{x, y},
      frame_{x, y},
      size_(size),
      threshold_(threshold),
      check_(check),
      stage_(threshold < kInfinity ? Stage::kFraming : Stage::kDone),
      framed_{Grid::even(x, y, size), {}},
      survey_(threshold, check) {}

void PlaneSearch::answer(Values scores) {
  if (stage_ == Stage::kFraming) {
    frame(scores);
  } else if (!survey_.refine(scores, framed_)) {
    survey(scores);
  }
}

void PlaneSearch::frame(Values scores) {
  Grid& grid = framed_.grid;
  const bool normalized = check_.kind == MassCheck::Kind::kNormalized;
  const auto [mass, error] = normalized && !massAddsUp_ ? roughMass(grid, scores) : RoughMass{};
  massAddsUp_ = check_.addsUp(mass) && error <= check_.tolerance;
  if (!massAddsUp_ && frames_ == 0) survey_.includeDips(grid, scores);
  const std::vector<Run> runs = runsAtMost(scores, size_, threshold_);
  // With nothing inside, the lowest score stands in for the set.
  const Framing framing =
      reframe(frame_, size_, runs.empty() ? runsAtMost(scores, size_, leastOf(scores)) : runs);
  if (++frames_ < kMostFrames && framing != Framing::kGood) {
    grid = Grid::even(frame_[0], frame_[1], size_);
    return;
  }
  framed_.inside = Array<std::uint8_t>(scores.size());
  std::memset(framed_.inside.data(), 0, scores.size());
  for (const auto [line, first, end] : runs)
    std::memset(&framed_.inside[line * size_ + first], 1, end - first);
  const double edge = framing == Framing::kGood && size_ >= kSketchSize
                          ? edgeShare(runs, framed_.inside.data(), size_)
                          : 0;
  if (edge > 0.4 && 2 * size_ <= kFinestSize) {
    size_ *= 2;
    grid = Grid::even(frame_[0], frame_[1], size_);
    return;
  }
  stage_ = Stage::kDone;
  // The outline of a band that falls between the points would leave out most of its mass.
  tooThin_ = edge > 0.9 && check_.kind != MassCheck::Kind::kNoDensity;
  if (framing == Framing::kWidened || tooThin_) return;
  contours_ = traceContours(grid, scores, threshold_);
  const bool specks = size_ >= kSketchSize && eraseSpecks();
  if (massAddsUp_ && !specks) return;
  stage_ = Stage::kSurveying;
  survey_.surround(window_[0], window_[1], kSurveyLines);
  // A coarser grid would lose sight of a speck, or of a little missing mass.
  const bool whole = specks || (normalized && std::abs(mass - 1) < 0.1);
  if (whole || frames_ > 1) survey_.include(grid, whole ? 1 : 1 + size_ / kSurveyLines);
}

// An island of a few points is drawn badly, and its mass can add up by chance. It is left to the
// survey. Returns whether there was one.
bool PlaneSearch::eraseSpecks() {
  bool found = false;
  for (const Values ring : contours_.split()) {
    if (ring.size() / 2 >= kSpeckPoints) continue;
    const RingSpan across(ring, framed_.grid.lines[0], 0);
    const RingSpan up(ring, framed_.grid.lines[1], 1);
    for (std::size_t j = up.first; j <= up.last; ++j) {
      std::fill_n(&framed_.inside[j * size_ + across.first], across.last - across.first + 1, 0);
    }
    found = true;
  }
  return found;
}

void PlaneSearch::survey(Values scores) {
  const auto& [xs, ys] = survey_.grid().lines;
  bool unbounded = survey_.missedMass();
  Contours surveyed = traceContours(survey_.grid(), scores, threshold_);
  bool more = std::ranges::any_of(surveyed.split(), [&](Values ring) {
    return framed_.holds(ring[0], ring[1]) && !framed_.holds(ring);
  });
  for (const auto [j, first, end] : runsAtMost(scores, xs.size(), threshold_)) {
    unbounded = unbounded || first == 0 || j == 0 || end == xs.size() || j + 1 == ys.size();
    for (std::size_t i = first; i < end && !more; ++i) {
      // A mode on the outline holds much mass in little area, so no part of its cell may be cut
      // off.
      const bool dense = check_.kind != MassCheck::Kind::kNoDensity &&
                         scores[j * xs.size() + i] < threshold_ - kDense;
      more = framed_.cornersAround(xs[i], ys[j]) < (dense ? 4 : 1);
    }
  }
  if (!unbounded && more && stage_ == Stage::kSurveying) {
    // What was framed must be drawn no worse beside what has been found.
    survey_.include(framed_.grid, 1);
    stage_ = Stage::kRedrawing;
    return;
  }
  if (unbounded) {
    contours_ = {{}, {}, kInfinity};
  } else if (more) {
    contours_ = std::move(surveyed);
  }
  stage_ = Stage::kDone;
}

}  // namespace coverset
