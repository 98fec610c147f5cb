#include "coverset/distributions/mixture_level_set.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/simd/exp.h"

namespace coverset {
namespace {

using simd::F64x2;

// Inserts a range into sorted, disjoint ranges.
void unite(std::vector<Range>& ranges, Range added) {
  std::size_t kept = 0;
  for (const Range range : ranges) {
    if (range.max < added.min || range.min > added.max) {
      ranges[kept++] = range;
    } else {
      added = {std::min(range.min, added.min), std::max(range.max, added.max)};
    }
  }
  ranges.resize(kept + 1);
  for (; kept > 0 && ranges[kept - 1].min > added.min; --kept) ranges[kept] = ranges[kept - 1];
  ranges[kept] = added;
}

}  // namespace

void MixtureLevelSet::find(std::span<const Component> components, double level,
                           std::vector<Range>& pieces) {
  pieces_ = &pieces;
  halvingsLeft_ = 500 * std::ssize(components);
  crossings_.clear();
  cores_.clear();
  halos_.clear();
  pairs_.assign((components.size() + 1) / 2, {F64x2{}, F64x2{}, simd::splat(-kInfinity), F64x2{}});
  const double haloDepth = std::log(components.size() + 0.01);
  for (std::size_t k = 0; k < components.size(); ++k) {
    const auto [mean, sd, weight, logPeak] = components[k];
    const double rise = logPeak - level;
    Pair& pair = pairs_[k / 2];
    pair.mean[k % 2] = mean;
    pair.inverseSd[k % 2] = std::min(1 / sd, std::numeric_limits<double>::max());
    pair.logPeak[k % 2] = rise;
    const auto around = [&](double drop) {
      const double reach = sd * std::sqrt(2 * drop);
      return Range{mean - reach, mean + reach};
    };
    if (rise >= 0) unite(cores_, around(rise));
    if (rise + haloDepth >= 0) unite(halos_, around(rise + haloDepth));
  }
  // Outside the cores no component is above 1, so a peak matters only up to its slope's extremes.
  for (Pair& pair : pairs_)
    pair.peak = simd::expNegative(simd::min(pair.logPeak - 1, F64x2{})) * M_E;

  auto core = cores_.begin();
  for (const Range halo : halos_) {
    double from = halo.min;
    for (; core != cores_.end() && core->min <= halo.max; ++core) {
      searchStrip(from, core->min);
      pieces.push_back(*core);
      from = core->max;
    }
    searchStrip(from, halo.max);
  }
  closeIn();
}

[[gnu::noinline]] MixtureLevelSet::Point MixtureLevelSet::evaluate(double y) {
  const std::size_t first = samplesUsed_;
  samplesUsed_ += pairs_.size();
  if (samples_.size() < samplesUsed_) samples_.resize(2 * samplesUsed_);
  Sample* sample = &samples_[first];
  F64x2 height{};
  F64x2 slope{};
  for (const Pair& pair : pairs_) {
    // The limit keeps a far, narrow component from giving 0 times infinity.
    const F64x2 z = simd::min(simd::max((y - pair.mean) * pair.inverseSd, simd::loaded<-1e155>),
                              simd::loaded<1e155>);
    const F64x2 own =
        simd::expNegative(simd::min(pair.logPeak - z * z * simd::loaded<0.5>, F64x2{}));
    *sample++ = {z, own};
    height += own;
    slope -= own * z * pair.inverseSd;
  }
  return {y, simd::sumOfLanes(height), simd::sumOfLanes(slope), first};
}

void MixtureLevelSet::searchStrip(double low, double high) {
  if (!(low < high)) return;
  if (high - low == kInfinity) return pieces_->push_back({low, high});
  samplesUsed_ = 0;
  const Point a = evaluate(low);
  search(a, evaluate(high));
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves a strip of doubles.
void MixtureLevelSet::search(const Point& a, const Point& b) {
  F64x2 lowest{};
  F64x2 highest{};
  F64x2 leastSlope{};
  F64x2 mostSlope{};
  for (std::size_t k = 0; k < pairs_.size(); ++k) {
    const Pair& pair = pairs_[k];
    const auto [za, ha] = samples_[a.first + k];
    const auto [zb, hb] = samples_[b.first + k];
    // A component's height is extreme at an end or at z = 0, and its slope at an end or |z| = 1.
    const auto passes = [&](double z) { return (za < z) & (zb > z); };
    const F64x2 steepest = pair.peak * 0.60653066;
    lowest += simd::min(ha, hb);
    highest += passes(0) ? pair.peak : simd::max(ha, hb);
    leastSlope += (passes(1) ? -steepest : simd::min(-za * ha, -zb * hb)) * pair.inverseSd;
    mostSlope += (passes(-1) ? steepest : simd::max(-za * ha, -zb * hb)) * pair.inverseSd;
  }
  const double width = b.y - a.y;
  const double fall = -simd::sumOfLanes(leastSlope) * width;
  const double rise = simd::sumOfLanes(mostSlope) * width;
  const bool aInside = a.height >= 1;
  const bool bInside = b.height >= 1;
  if (fall <= 0 || rise <= 0) {
    if (!aInside && !bInside) return;
    if (aInside != bInside)
      crossings_.push_back({{a.y, b.y}, aInside ? a : b, pieces_->size(), aInside});
    return pieces_->push_back({a.y, b.y});
  }

  // The steepest lines from the two ends meet above, and below, everything between them.
  const double share = rise / (rise + fall);
  const double top =
      std::min(simd::sumOfLanes(highest), a.height + share * (b.height - a.height + fall));
  const double bottom =
      std::max(simd::sumOfLanes(lowest), b.height + share * (a.height - b.height - fall));
  if (top < 1) return;
  const double middle = a.y + width / 2;
  // A strip that cannot be told from the level counts as inside, which is the safe side.
  if (bottom >= 1 || top - bottom < 1e-11 || middle <= a.y || middle >= b.y ||
      --halvingsLeft_ < 0) {
    return pieces_->push_back({a.y, b.y});
  }
  const Point centre = evaluate(middle);
  search(a, centre);
  search(centre, b);
  samplesUsed_ = centre.first;
}

// All the crossings take each step together, so that the processor can overlap their evaluations.
void MixtureLevelSet::closeIn() {
  for (int step = 0; !crossings_.empty(); ++step) {
    std::size_t open = 0;
    for (Crossing crossing : crossings_) {
      Point& at = crossing.latest;
      auto& [low, high] = crossing.bracket;
      const bool movesLow = (at.height >= 1) == crossing.upper;
      low = movesLow ? at.y : low;
      high = movesLow ? high : at.y;
      const auto within = [&](double y) { return y > low && y < high; };
      // Newton's step on the log of the height, with a rational stand-in for the log.
      double next = at.y - 2 * (at.height - 1) / (at.height + 1) * at.height / at.slope;
      if (!within(next) || step > 20) next = low / 2 + high / 2;
      const bool off = std::abs(at.height - 1) > 2e-13;
      if (off && step < 100 && within(next)) {
        at.y = next;
        crossings_[open++] = crossing;
      } else {
        Range& piece = (*pieces_)[crossing.piece];
        (crossing.upper ? piece.max : piece.min) = !off ? at.y : crossing.upper ? high : low;
      }
    }
    crossings_.erase(crossings_.begin() + open, crossings_.end());
    for (Crossing& crossing : crossings_) {
      samplesUsed_ = 0;
      crossing.latest = evaluate(crossing.latest.y);
    }
  }
}

}  // namespace coverset
