#include "coverset/sets/level_search.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace coverset {
namespace {

// These reach about a million windows past each end.
constexpr std::size_t kLeastOuterProbes = 48;
constexpr double kOuterReach = 1e6;
constexpr int kParts = 16;
constexpr int kMostRounds = 16;
constexpr std::size_t kMostProbes = 1 << 16;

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
  samples_.clear();
  probes_.clear();
  if (threshold < kInfinity) layGrid(0, gridSize_);
}

void LevelSearch::layGrid(double shift, std::size_t size) {
  static constexpr double kLargest = std::numeric_limits<double>::max();
  round_ = 0;
  shift_ = shift;
  laidSize_ = size;
  relaid_ = !samples_.empty();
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

void LevelSearch::split(std::size_t i, int parts) {
  const double low = samples_[i].y;
  const double width = samples_[i + 1].y - low;
  if (width <= 1e-13 * std::abs(low)) return;
  for (int part = 1; part < parts; ++part) probes_.push_back(low + width * part / parts);
}

void LevelSearch::checkMass(double leastScore) {
  std::vector<double> points(samples_.size());
  std::vector<double> heights(samples_.size());
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    points[i] = samples_[i].y;
    heights[i] = samples_[i].score;
  }
  heightsOf(heights, heights);
  mass_ = trapezoid(points, heights);
  if (check_.addsUp(mass_)) return;
  const Integral integral(points, heights);
  const double width = window_.max - window_.min;
  const double cell = width / (laidSize_ - 1);
  const MassCheck check = check_.given(leastScore);
  const MassCheck::Next next = check.next(mass_, integral.error, cell);
  if (next == MassCheck::Next::kStop) return;
  if (next == MassCheck::Next::kMeasureBetter && round_ < 2 * kMostRounds) {
    for (std::size_t i = 0; i < integral.errors.size() && probes_.size() < kMostProbes; ++i) {
      if (integral.rough(i)) split(i, 8 * integral.errors[i] > integral.error ? kParts : 4);
    }
    if (!probes_.empty() && samples_.size() < 4 * kMostProbes) return;
    probes_.clear();
  }
  const double needed = check.cellNeeded(mass_);
  if (needed == 0 && (reach_.min > -kInfinity || reach_.max < kInfinity)) {
    reach_ = {};
    layGrid(shift_, laidSize_);
  } else if (laidSize_ < kMostProbes) {
    const double parts = std::clamp<double>(std::ceil(cell / needed), 2, kParts);
    layGrid(shift_, std::min<std::size_t>(laidSize_ * parts, kMostProbes));
  } else {
    missedMass_ = check.missed(mass_, integral.error, cell, leastScore);
  }
}

// Whether sample i is a turning point that is sharp enough to reach the threshold nearby.
bool LevelSearch::mayHideCrossing(std::size_t i) const {
  if (i == 0 || i + 1 >= samples_.size()) return false;
  const double sign = inside(i) ? -1 : 1;
  const double left = sign * (samples_[i - 1].score - samples_[i].score);
  const double right = sign * (samples_[i + 1].score - samples_[i].score);
  if (!(left >= 0 && right >= 0)) return false;
  // A convex dip stays above the lines through its neighbours; the factor allows for other shapes.
  const double spacing = (samples_[i + 1].y - samples_[i].y) / (samples_[i].y - samples_[i - 1].y);
  return 4 * std::max(left * spacing, right / spacing) > sign * (samples_[i].score - threshold_);
}

std::ptrdiff_t LevelSearch::answer(Values scores) {
  // Merged from the back, in place.
  std::size_t old = samples_.size();
  samples_.resize(old + probes_.size());
  for (std::size_t k = probes_.size(); k > 0; --k) {
    const double y = probes_[k - 1];
    const double score = scores[k - 1];
    const bool asked =
        y >= std::max(window_.min, range_.min) && y <= std::min(window_.max, range_.max);
    if (asked && std::isnan(score)) return k - 1;
    for (; old > 0 && samples_[old - 1].y > y; --old) samples_[old + k - 1] = samples_[old - 1];
    samples_[old + k - 1] = {y, std::isnan(score) ? kInfinity : score};
  }
  const Range fresh{probes_.front(), probes_.back()};
  probes_.clear();
  // Only a grid that is laid again can repeat a point.
  if (relaid_)
    samples_.erase(std::ranges::unique(samples_, {}, &Sample::y).begin(), samples_.end());
  if (++round_ < kMostRounds) probeDoubts(fresh);
  if (!probes_.empty()) return -1;
  const Sample best = std::ranges::min(samples_, {}, &Sample::score);
  if (!relaid_ && best.score < kInfinity && (best.y < window_.min || best.y > window_.max)) {
    layGrid(best.y - std::midpoint(window_.min, window_.max), gridSize_);
  } else if (check_.kind != MassCheck::Kind::kNoDensity) {
    checkMass(best.score);
  }
  return -1;
}

// Doubts can only have arisen within two samples of the fresh ones.
void LevelSearch::probeDoubts(Range fresh) {
  const std::size_t first =
      std::ranges::lower_bound(samples_, fresh.min, {}, &Sample::y) - samples_.begin();
  bool turnsHere = false;
  for (std::size_t i = std::max<std::size_t>(first, 2) - 2; i + 1 < samples_.size(); ++i) {
    if (probes_.size() >= kMostProbes || (i > 0 && samples_[i - 1].y > fresh.max)) break;
    const bool turnsNext = mayHideCrossing(i + 1);
    const bool doubtful = inside(i) != inside(i + 1) || turnsHere || turnsNext;
    turnsHere = turnsNext;
    // Across a narrow mode the score is steep, and the ends need more digits to be as tight.
    const double jump = std::abs(samples_[i + 1].score - samples_[i].score);
    const bool steep = jump < kInfinity && jump > 1e-6 * (1 + std::abs(threshold_));
    if (doubtful && (steep || samples_[i + 1].y - samples_[i].y > resolution_)) split(i, kParts);
  }
}

void LevelSearch::write(Regions& out) const {
  const std::size_t count = samples_.size();
  if (missedMass_ || std::ranges::all_of(samples_, [](Sample at) { return at.score == kInfinity; }))
    out.add({});
  // A score that still falls at the last probe may cross beyond it.
  const auto fallsOutward = [&](std::size_t end, std::size_t next, double limit) {
    return count > 1 && samples_[end].y != limit && samples_[end].score < samples_[next].score;
  };
  if (fallsOutward(0, 1, range_.min)) out.add({-kInfinity, samples_[0].y});
  for (std::size_t i = 0; i < count; ++i) {
    if (!inside(i)) continue;
    const double low = i == 0 ? -kInfinity : samples_[i - 1].y;
    while (i < count && inside(i)) ++i;
    out.add({low, i == count ? kInfinity : samples_[i].y});
  }
  if (fallsOutward(count - 1, count - 2, range_.max)) out.add({samples_[count - 1].y, kInfinity});
  out.endRow();
}

}  // namespace coverset
