// What every step does, alone or in a replay: scoring, issuing and learning.
#include <algorithm>
#include <cmath>

#include "coverset/streams/score_window.h"
#include "coverset/streams/tracker.h"

namespace coverset {

void requireTrackable(Values scores) {
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (std::abs(scores[i]) <= kLargestScore) continue;
    refuse("scores", "must be a finite number of size at most 1e300", scores[i], i);
  }
}

// The scores of one side, and then of the other.
void Tracker::scoreRows(const Bands& bands, Values y, double* scores) const {
  for (const Side side : sides_) {
    bandScores(bands, y, side, settings_.shape.range, {scores, y.size()});
    for (std::size_t i = 0; i < y.size(); ++i, ++scores) {
      if (std::abs(*scores) <= kLargestScore) continue;
      refuse("y", "must be within 1e300 scales of its prediction", y[i], i);
    }
  }
}

// Refuses at least what scoreRows would, but names the place in a path or a matrix.
void Tracker::requireCell(double lower, double upper, double scale, double y, std::ptrdiff_t row,
                          std::ptrdiff_t column) const {
  const Range range = settings_.shape.range;
  if (!(std::isfinite(y) && y >= range.min && y <= range.max)) {
    refuse("y", "must be a finite number within the range", y, row, column);
  }
  // Scores round upward, so this leaves them room.
  if (std::max(std::abs(y - lower), std::abs(y - upper)) / scale < 0.999 * kLargestScore) return;
  refuse("y", "must be within 1e300 scales of its prediction", y, row, column);
}

void Tracker::issue(Stream& stream, double* tickets) {
  const std::size_t rules = stream.rules.size();
  for (std::size_t rule = 0; rule < rules; ++rule) {
    stream.rules[rule]->issue(tickets + rule * ticketLength_);
  }
  for (std::size_t side = 0; levels() > 1 && side < sides_.size(); ++side) {
    levels_.nest(tickets + side * ticketLength_, sides_.size() * ticketLength_);
  }
  for (std::size_t rule = 0; rule < rules; ++rule) {
    // Outcomes that always land just outside drive a threshold up to where arithmetic ends.
    double& threshold = tickets[rule * ticketLength_];
    if (threshold > kLargestScore / 1000) threshold = kInfinity;
  }
}

// The thresholds of each rule start `stride` after those of the one before.
void Tracker::writeIntervals(const Bands& bands, const double* thresholds, std::size_t stride,
                             const IntervalsOut& out, std::size_t firstRow) const {
  const auto [sides, range] = settings_.shape;
  const std::size_t rows = bands.lower.size();
  const std::size_t perLevel = levels() > 1 ? out.lower.size() / levels() : 0;
  for (std::size_t level = 0; level < levels(); ++level, thresholds += sides_.size() * stride) {
    const Values first(thresholds, rows);
    const Values last(thresholds + (sides_.size() - 1) * stride, rows);
    const std::size_t at = level * perLevel + firstRow;
    const IntervalsOut part{out.lower.subspan(at, rows), out.upper.subspan(at, rows),
                            out.empty.subspan(at, rows)};
    bandIntervals(bands, sides == Sides::kUpper ? PerRow(kInfinity) : first,
                  sides == Sides::kLower ? PerRow(kInfinity) : last, range, part);
    // Infinite bounds have no midpoint, so such an empty set sits at the band's.
    for (std::size_t i = 0; i < rows; ++i) {
      if (std::min(first[i], last[i]) > -kInfinity) continue;
      part.lower[i] = part.upper[i] =
          std::clamp(bands.lower[i] / 2 + bands.upper[i] / 2, range.min, range.max);
      part.empty[i] = 1;
    }
  }
  for (std::size_t i = 0; perLevel > 0 && i < rows; ++i) {
    levels_.nestEmpty(out, firstRow + i, perLevel);
  }
}

// A bound rounds to the nearest double, so it can hold an outcome whose score is just too high.
bool Tracker::outside(const Bands& row, double y, Side side, double threshold) const {
  double lower = 0;
  double upper = 0;
  std::uint8_t empty = 0;
  bandIntervals(row, side == Side::kUpper ? kInfinity : threshold,
                side == Side::kLower ? kInfinity : threshold, {},
                {{&lower, 1}, {&upper, 1}, {&empty, 1}});
  return empty != 0 || y < lower || y > upper;
}

LevelMask Tracker::learn(Stream& stream, const double* tickets, const Bands* row, double y,
                         const double* scores, double lag, bool counted) {
  LevelMask covered = (1 << levels()) - 1;
  // There are one or two sides, so this both masks a rule's side and shifts it to its level.
  const std::size_t lastSide = sides_.size() - 1;
  for (std::size_t rule = 0; rule < stream.rules.size(); ++rule, tickets += ticketLength_) {
    const std::size_t side = rule & lastSide;
    const bool missed =
        scores[side] > tickets[0] && (row == nullptr || outside(*row, y, sides_[side], tickets[0]));
    // Adding 0 turns -0 into 0: they sort as equals, so a restored window could swap them.
    stream.rules[rule]->learn({scores[side] + 0.0, missed, counted, lag, tickets});
    covered &= ~(LevelMask{missed} << (rule >> lastSide));
  }
  ++status_.seen;
  if (++stream.status.seen == enough_) --shortfall_.warmingUp;
  if (counted) {
    status_.count(covered);
    stream.status.count(covered);
  }
  return covered;
}

}  // namespace coverset
