#include "coverset/classification/isotonic_bounds.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/order.h"

namespace coverset {
namespace {

// The rows below some score, and how many of them have the new row's outcome. Their products are
// exact.
struct Sums {
  double rows;
  double same;
};

// Whether the line from `from` to `a` is at least as steep as that to `b`.
bool isSteeper(Sums from, Sums a, Sums b) {
  return (a.same - from.same) * (b.rows - from.rows) >= (b.same - from.same) * (a.rows - from.rows);
}

// Calls `visit(sums, score)` for each distinct score of two sorted lists, and then for infinity.
template <class Visit>
void forEachGap(Values others, Values same, Visit visit) {
  for (std::size_t i = 0, j = 0;;) {
    const double next =
        std::min(i < others.size() ? others[i] : kInfinity, j < same.size() ? same[j] : kInfinity);
    visit(Sums{static_cast<double>(i + j), static_cast<double>(j)}, next);
    if (i + j == others.size() + same.size()) return;
    while (i < others.size() && others[i] == next) ++i;
    while (j < same.size() && same[j] == next) ++j;
  }
}

void mirror(Output sorted) {
  std::ranges::reverse(sorted);
  for (double& score : sorted) score = -score;
}

}  // namespace

void IsotonicBounds::add(Output zeros, Output ones) {
  sortValues(zeros);
  sortValues(ones);
  addSteps(zeros, ones, false);
  mirror(zeros);
  mirror(ones);
  addSteps(ones, zeros, true);
}

void IsotonicBounds::addSteps(Values others, Values same, bool mirrored) {
  // Every edge of the hull but the first has a row with the new row's outcome.
  Array<Sums> hull(same.size() + 2);
  std::size_t corners = 0;
  forEachGap(others, same, [&](Sums sums, double) {
    while (corners > 1 && isSteeper(hull[corners - 2], hull[corners - 1], sums)) --corners;
    hull[corners++] = sums;
  });

  // Moving the sums before the new row back by that row leaves the later ones in place. The fit is
  // the slope of the steepest tangent to the hull from any sums that have been moved.
  Sums from{};
  std::size_t touched = 0;
  forEachGap(others, same, [&](Sums sums, double edge) {
    const Sums moved{sums.rows - 1, sums.same - 1};
    if (sums.rows > 0 && isSteeper(from, moved, hull[touched])) {
      edges_.back() = edge;
      return;
    }
    from = moved;
    while (touched + 1 < corners && isSteeper(from, hull[touched], hull[touched + 1])) ++touched;
    const double rows = hull[touched].rows - from.rows;
    const double alike = hull[touched].same - from.same;
    edges_.push_back(edge);
    heights_.push_back((mirrored ? rows - alike : alike) / rows);
  });
  starts_.push_back(static_cast<std::int32_t>(edges_.size()));
}

void IsotonicBounds::lookUp(std::size_t function, Output scores) const {
  const std::size_t first = starts_[function];
  countBelow(Values(edges_).subspan(first, starts_[function + 1] - first), scores, scores);
  for (double& step : scores) step = heights_[first + static_cast<std::int32_t>(step)];
}

void IsotonicBounds::find(std::size_t regression, Values scores, Output lower, Output upper,
                          double slack) const {
  // A score just below a tie has the tie's upper bound, and one just above it has its lower.
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const double outward = std::copysign(slack, scores[i]);
    upper[i] = scores[i] * (1 - outward);
    lower[i] = scores[i] * (-1 - outward);
  }
  lookUp(2 * regression, upper);
  lookUp(2 * regression + 1, lower);
  // They can cross if several steps lie that close.
  for (std::size_t i = 0; slack > 0 && i < scores.size(); ++i) {
    if (lower[i] > upper[i]) std::swap(lower[i], upper[i]);
  }
}

void IsotonicBounds::state(Archive& archive) {
  archive.field("starts", starts_);
  archive.field("edges", edges_);
  archive.field("heights", heights_);
  if (!archive.reads()) return;
  archive.require(starts_.size() % 2 == 1 && starts_[0] == 0 && edges_.size() == heights_.size());
  std::size_t step = 0;
  for (std::size_t next = 1; next < starts_.size(); ++next) {
    const std::size_t end = starts_[next];
    archive.require(step < end && end <= edges_.size() && edges_[end - 1] == kInfinity);
    // An upper bound is above 0, and a lower one below 1.
    const double impossible = next % 2 == 1 ? 0 : 1;
    for (; step < end; ++step) {
      archive.require(heights_[step] >= 0 && heights_[step] <= 1 && heights_[step] != impossible);
    }
  }
}

}  // namespace coverset
