#include "coverset/sets/level_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "coverset/base/array.h"
#include "coverset/base/order.h"
#include "coverset/sets/score_scans.h"

namespace coverset {
namespace {

// These reach about a million windows past each end.
constexpr std::size_t kLeastOuterProbes = 48;
constexpr double kOuterReach = 1e6;
constexpr int kParts = 16;
constexpr int kMostRounds = 16;
// The narrowest interval that is split, relative to its place.
constexpr double kFinest = 1e-13;
constexpr std::size_t kMostProbes = 1 << 16;

[[gnu::noinline]] void append(std::vector<double>& list, Values more) {
  // Resizing would first write zeros.
  if (list.empty()) return list.assign(more.data(), more.data() + more.size());
  const std::size_t old = list.size();
  list.resize(old + more.size());
  std::ranges::copy(more, list.data() + old);
}

}  // namespace

LevelSearch::LevelSearch(Range window, std::size_t gridSize, Range range)
    : window_(window),
      range_(range),
      gridSize_(gridSize),
      resolution_(1e-6 * (window.max - window.min) / (gridSize - 1)) {}

void LevelSearch::start(double threshold, MassCheck check) {
  threshold_ = threshold;
  check_ = check;
  reach_ = range_;
  missedMass_ = false;
  least_ = kInfinity;
  points_.clear();
  scores_.clear();
  probes_.clear();
  if (threshold == kInfinity) return;
  layGrid(0, gridSize_);
  if (firstProbes_.empty()) append(firstProbes_, probes_);
}

void LevelSearch::layGrid(double shift, std::size_t size) {
  static constexpr double kLargest = std::numeric_limits<double>::max();
  round_ = 0;
  shift_ = shift;
  laidSize_ = size;
  relaid_ = !points_.empty();
  accounted_ = false;
  if (!relaid_ && !firstProbes_.empty()) return append(probes_, firstProbes_);
  const Range limits{std::max(reach_.min, -kLargest), std::min(reach_.max, kLargest)};
  const auto add = [&](double point) {
    const double y = std::clamp(point + shift, limits.min, limits.max);
    if (probes_.empty() || y > probes_.back()) probes_.push_back(y);
  };
  const double step = (window_.max - window_.min) / (size - 1);
  const std::size_t outer = size > gridSize_ ? kLeastOuterProbes + size / 8 : kLeastOuterProbes;
  const double growth = std::exp(std::log(kOuterReach * size) / outer);
  double reach = kOuterReach * size;
  for (std::size_t k = 0; k < outer; ++k, reach /= growth) add(window_.min - step * reach);
  for (std::size_t k = 0; k + 1 < size; ++k) add(window_.min + step * k);
  add(window_.max);
  for (std::size_t k = 0; k < outer; ++k) add(window_.max + step * (reach *= growth));
}

// Across a narrow mode the score is steep, and the ends need more digits to be as tight.
bool LevelSearch::isCoarse(double width, double jump) const {
  return width > resolution_ || (jump < kInfinity && jump > 1e-6 * (1 + std::abs(threshold_)));
}

// The last interval that splitting interval i again and again would reach, if the score is smooth
// enough there for a cubic to tell. Probing its ends saves those rounds. Otherwise it is infinite.
Range LevelSearch::expectedCrossing(std::size_t i) const {
  if (i == 0 || i + 2 >= points_.size() || inside(i) == inside(i + 1)) return {};
  const double* y = &points_[i - 1];
  const double* score = &scores_[i - 1];
  const auto slopeAt = [&](int k) { return (score[k + 1] - score[k]) / (y[k + 1] - y[k]); };
  const double width = y[2] - y[1];
  const double slope = slopeAt(1);
  const double bend = (slope - slopeAt(0)) / (y[2] - y[0]);
  const double twist = (slopeAt(2) - slope) / (y[3] - y[1]) - bend;
  if (!(std::abs(twist / slope) * width * width < 256 * resolution_)) return {};
  const double miss = score[1] - threshold_;
  double offset = width / 2;
  double steepness = 0;
  for (int pass = 0; pass < 2; ++pass) {
    const double square = bend + twist * (y[1] - y[0] + offset) / (y[3] - y[0]);
    const double linear = slope - square * width;
    steepness = std::sqrt(linear * linear - 4 * square * miss);
    offset = -2 * miss / (linear + std::copysign(steepness, slope));
  }
  if (!(offset >= 0 && offset < width)) return {};
  Range part{y[1], y[2]};
  double share = offset / width;
  for (int round = round_; round < kMostRounds; ++round) {
    const double low = part.min;
    const double span = part.max - low;
    if (!isCoarse(span, steepness * span) || span <= kFinest * std::abs(low)) break;
    const double k = std::floor(share *= kParts);
    share -= k;
    part = {low + span * k / kParts, k + 1 < kParts ? low + span * (k + 1) / kParts : part.max};
  }
  return part;
}

void LevelSearch::split(std::size_t i, int parts) {
  const double low = points_[i];
  const double high = points_[i + 1];
  if (high - low <= kFinest * std::abs(low)) return;
  const Range expected = expectedCrossing(i);
  const double step = (high - low) / parts;
  std::array<double, kParts + 1> added;
  std::size_t count = 0;
  double last = low;
  for (int part = 1; part <= parts; ++part) {
    const double next = part < parts ? low + step * part : high;
    if (expected.min > last && expected.min < next) added[count++] = last = expected.min;
    if (expected.max > last && expected.max < next) added[count++] = expected.max;
    if (part < parts) added[count++] = last = next;
  }
  append(probes_, {added.data(), count});
}

void LevelSearch::checkMass() {
  Array<double> heights(scores_.size());
  heightsOf(scores_, heights);
  const Integral integral(points_, heights);
  mass_ = integral.mass;
  // The error at a jump or a kink can make up for a mode that no probe has touched.
  const bool addsUp = check_.addsUp(mass_);
  if (addsUp && integral.error <= check_.tolerance) return;
  const double width = window_.max - window_.min;
  const double cell = width / (laidSize_ - 1);
  const MassCheck check = check_.given(least_);
  const MassCheck::Next next =
      addsUp ? MassCheck::Next::kMeasureBetter : check.next(mass_, integral.error, cell);
  if (next == MassCheck::Next::kStop) return;
  if (next == MassCheck::Next::kMeasureBetter && round_ < 2 * kMostRounds) {
    for (std::size_t i = 0; i < integral.errors.size() && probes_.size() < kMostProbes; ++i) {
      if (integral.rough(i)) split(i, 8 * integral.errors[i] > integral.error ? kParts : 4);
    }
    if (!probes_.empty() && points_.size() < 4 * kMostProbes) return;
    probes_.clear();
  }
  if (addsUp) return;
  const double needed = check.cellNeeded(mass_);
  if (needed == 0 && (reach_.min > -kInfinity || reach_.max < kInfinity)) {
    reach_ = {};
    layGrid(shift_, laidSize_);
  } else if (laidSize_ < kMostProbes) {
    const double parts = std::clamp<double>(std::ceil(cell / needed), 2, kParts);
    layGrid(shift_, std::min<std::size_t>(laidSize_ * parts, kMostProbes));
  } else {
    missedMass_ = check.missed(mass_, integral.error, cell, least_);
  }
}

// Whether sample i is a turning point that is sharp enough to reach the threshold nearby.
bool LevelSearch::mayHideCrossing(std::size_t i) const {
  if (i == 0 || i + 1 >= points_.size()) return false;
  const double sign = inside(i) ? -1 : 1;
  const double left = sign * (scores_[i - 1] - scores_[i]);
  const double right = sign * (scores_[i + 1] - scores_[i]);
  if (!(left >= 0 && right >= 0)) return false;
  // A convex dip stays above the lines through its neighbours; the factor allows for other shapes.
  const double spacing = (points_[i + 1] - points_[i]) / (points_[i] - points_[i - 1]);
  return 4 * std::max(left * spacing, right / spacing) > sign * (scores_[i] - threshold_);
}

// From the back, in place.
void LevelSearch::merge(Values scores) {
  std::size_t old = points_.size();
  std::size_t left = probes_.size();
  append(points_, probes_);
  append(scores_, scores);
  if (old == 0) return;
  for (; old > 0 && left > 0; --left) {
    const double y = probes_[left - 1];
    if (points_[old - 1] > y) {
      const std::size_t first = countBelow(Values(points_).first(old), y);
      for (double* own : {points_.data(), scores_.data()})
        std::copy_backward(own + first, own + old, own + old + left);
      old = first;
    }
    points_[old + left - 1] = y;
    scores_[old + left - 1] = scores[left - 1];
  }
  std::copy_n(probes_.data(), left, points_.data());
  std::copy_n(scores.data(), left, scores_.data());
}

void LevelSearch::dropRepeats() {
  std::size_t kept = 1;
  for (std::size_t i = 1; i < points_.size(); ++i) {
    if (points_[i] == points_[kept - 1]) continue;
    points_[kept] = points_[i];
    scores_[kept++] = scores_[i];
  }
  points_.resize(kept);
  scores_.resize(kept);
}

std::ptrdiff_t LevelSearch::answer(Output scores) {
  const Range asked{std::max(window_.min, range_.min), std::min(window_.max, range_.max)};
  std::ptrdiff_t undefined = -1;
  for (std::size_t k = firstNaN(scores); k < scores.size(); ++k) {
    if (!std::isnan(scores[k])) continue;
    if (probes_[k] >= asked.min && probes_[k] <= asked.max) undefined = k;
    scores[k] = kInfinity;
  }
  if (undefined >= 0) return undefined;
  const bool first = points_.empty();
  merge(scores);
  const Range fresh{probes_.front(), probes_.back()};
  probes_.clear();
  // Only a grid that is laid again can repeat a point.
  if (relaid_) dropRepeats();
  // The rule is far more exact on an even grid than once probes crowd around the crossings.
  if (first && check_.kind == MassCheck::Kind::kNormalized) {
    roughHeightsOf(scores_, scores);
    const Range halves = alternateMasses(points_, scores);
    // Any less exact, and the rule's own error could stand in for a mode that was not seen.
    accounted_ = std::max(1 - halves.min, halves.max - 1) <= check_.tolerance / 8;
  }
  if (++round_ < kMostRounds) probeDoubts(fresh);
  if (!probes_.empty()) return -1;
  least_ = leastOf(scores_);
  const double best = points_[firstAtMost(scores_, least_)];
  if (!relaid_ && least_ < kInfinity && (best < window_.min || best > window_.max)) {
    layGrid(best - std::midpoint(window_.min, window_.max), gridSize_);
  } else if (check_.kind != MassCheck::Kind::kNoDensity && !accounted_) {
    checkMass();
  }
  return -1;
}

// Doubts can only have arisen within two samples of the fresh ones.
void LevelSearch::probeDoubts(Range fresh) {
  const std::size_t first = countBelow(points_, fresh.min);
  const Values near =
      Values(scores_).first(std::min(countBelow(points_, fresh.max) + 3, scores_.size()));
  bool turnsHere = false;
  for (std::size_t i = std::max<std::size_t>(first, 2) - 2; i + 1 < near.size(); ++i) {
    if (probes_.size() >= kMostProbes) break;
    if (!turnsHere && !inside(i)) i = skipSlope(near, threshold_, i + 1) - 1;
    const bool turnsNext = mayHideCrossing(i + 1);
    const bool doubtful = inside(i) != inside(i + 1) || turnsHere || turnsNext;
    turnsHere = turnsNext;
    if (turnsNext) accounted_ = false;
    if (doubtful && isCoarse(points_[i + 1] - points_[i], std::abs(scores_[i + 1] - scores_[i])))
      split(i, kParts);
  }
}

void LevelSearch::write(Regions& out) const {
  const std::size_t count = points_.size();
  if (missedMass_ || least_ == kInfinity) out.add({});
  // A score that still falls at the last probe may cross beyond it.
  const auto fallsOutward = [&](std::size_t end, std::size_t next, double limit) {
    return count > 1 && points_[end] != limit && scores_[end] < scores_[next];
  };
  if (fallsOutward(0, 1, range_.min)) out.add({-kInfinity, points_[0]});
  for (std::size_t i = 0; (i = firstAtMost(scores_, threshold_, i)) < count;) {
    const double low = i == 0 ? -kInfinity : points_[i - 1];
    while (i < count && inside(i)) ++i;
    out.add({low, i == count ? kInfinity : points_[i]});
  }
  if (fallsOutward(count - 1, count - 2, range_.max)) out.add({points_[count - 1], kInfinity});
  out.endRow();
}

}  // namespace coverset
