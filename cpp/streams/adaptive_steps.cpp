// The calls of AdaptiveConformal that take a few numbers and may run millions of times a second.
#include <cmath>

#include "coverset/streams/adaptive_conformal.h"

namespace coverset {
namespace {

void requireFiniteStep(const char* field, double value) {
  if (!std::isfinite(value)) refuse(field, "must be a finite number", value);
}

}  // namespace

Issued AdaptiveConformal::latest() {
  return {status().issued, static_cast<double>(tracker_.stamp(status().issued))};
}

Issued AdaptiveConformal::predictInto(double lower, double upper, double scale, bool points,
                                      StreamKey key, const IntervalsOut& out) {
  requireFiniteStep(points ? "prediction" : "lower", lower);
  requireFiniteStep("upper", upper);
  requireFiniteStep("scale", scale);
  if (scale <= 0) refuse("scale", "must be above 0", scale);
  if (out.lower.size() != levels() || out.upper.size() != levels() ||
      out.empty.size() != levels()) {
    out.requireRows(levels());
  }
  const Feed feed = feedOf(points);
  if (feed_ != feed) requireFeed(feed);
  const double stamp =
      tracker_.predictBands({{&lower, 1}, {&upper, 1}, {&scale, 1}}, key, false, out);
  feed_ = feed;
  return {status().issued, stamp};
}

IssuedInterval AdaptiveConformal::firstLevel(double lower, double upper, double scale, bool points,
                                             StreamKey key) {
  // Only the first levels() are written or read.
  std::array<double, kMostLevels> low;
  std::array<double, kMostLevels> high;
  std::array<std::uint8_t, kMostLevels> empty;
  const std::size_t count = levels();
  const Issued issued =
      predictInto(lower, upper, scale, points, key,
                  {{low.data(), count}, {high.data(), count}, {empty.data(), count}});
  return {issued, low[0], high[0], empty[0] != 0};
}

IssuedInterval AdaptiveConformal::predict(double prediction, double scale, StreamKey key) {
  return firstLevel(prediction, prediction, scale, true, key);
}

IssuedInterval AdaptiveConformal::predictBand(double lower, double upper, double scale,
                                              StreamKey key) {
  return firstLevel(lower, upper, scale, false, key);
}

IssuedThreshold AdaptiveConformal::predictThreshold(StreamKey key) {
  if (feed_ != Feed::kScores) requireFeed(Feed::kScores);
  const double threshold = tracker_.predictScore({}, key);
  feed_ = Feed::kScores;
  return {latest(), threshold};
}

double AdaptiveConformal::latestThreshold(std::size_t level) const {
  if (level >= levels()) refuse("level", "must be the place of an alpha", level);
  return tracker_.threshold(level);
}

double AdaptiveConformal::ownId(Issued issued, std::size_t step) {
  const double id = step > 0 || tracker_.many() ? tracker_.idOf(issued.id, step) : issued.id;
  if (issued.stamp != Issued::kUnstamped) tracker_.requireStamp(id, issued.stamp);
  return id;
}

LevelMask AdaptiveConformal::updateStep(Issued issued, std::size_t step, double outcome) {
  requireFiniteStep(feed_ == Feed::kScores ? "score" : "y", outcome);
  const double id = ownId(issued, step);
  if (feed_ == Feed::kScores) return tracker_.updateScore(id, outcome);
  if (feed_ != Feed::kClasses) return tracker_.updateBand(id, outcome);
  if (!(outcome >= 0 && outcome < columns_ && outcome == std::floor(outcome))) {
    refuse("y", "must be the column of a class", outcome);
  }
  // An id that awaits nothing has no scores, and the tracker says why.
  const Values scores = awaited_.find(id);
  const double score = scores.empty() ? std::nan("") : scores[static_cast<std::size_t>(outcome)];
  const LevelMask covered = tracker_.updateScore(id, score);
  awaited_.remove(id);
  return covered;
}

}  // namespace coverset
