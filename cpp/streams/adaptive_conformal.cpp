#include "coverset/streams/adaptive_conformal.h"

#include "coverset/base/error.h"
#include "coverset/base/packed.h"
#include "coverset/classification/class_sets.h"

namespace coverset {
namespace {

// A rule is a literal, so each feed has its own.
struct FeedRules {
  const char* otherFeed;
  const char* ignoredSetting;
};

constexpr std::array<FeedRules, 4> kFeedRules{{
    {"this tracker follows predictions. Use one tracker for each.",
     "must be left out for a tracker of predictions"},
    {"this tracker follows bands. Use one tracker for each.",
     "must be left out for a tracker of bands"},
    {"this tracker follows class probabilities. Use one tracker for each.",
     "must be left out for a tracker of class probabilities"},
    {"this tracker follows scores. Use one tracker for each.",
     "must be left out for a tracker of scores"},
}};

const FeedRules& rulesOf(Feed feed) { return kFeedRules[static_cast<std::size_t>(feed)]; }

void requireRoomForSets(Matrix<const double> probabilities, Flags bits, Output keys) {
  const std::size_t candidates = probabilities.flat().size();
  requireLength("the bits", bits.size(), (candidates + 7) / 8);
  requireLength("the keys", keys.size(), candidates + simd::kSpareKeys);
}

std::size_t writeSets(const ClassScore& score, Matrix<const double> probabilities,
                      Values thresholds, Flags bits, Output keys) {
  if (probabilities.flat().empty()) return 0;
  return classSets(score, probabilities, {thresholds.data(), probabilities.rows, 1}, {}, bits,
                   keys);
}

}  // namespace

Names namesOf(Feed) {
  static constexpr std::array kNames{"predictions", "bands", "class probabilities", "scores"};
  return kNames;
}

AdaptiveConformal::AdaptiveConformal(const TrackerSettings& settings, TrackedClasses classes)
    : settings_(settings),
      classes_(std::move(classes)),
      tracker_(settings),
      columns_(classes_.labels ? classes_.labels->size() : 0) {
  classes_.score.check();
  classes_.score.forTracker();
  classes_.score.byTail = true;
}

void AdaptiveConformal::requireFeed(Feed feed) const {
  if (feed_ == feed) return;
  const char* name = namesOf(feed)[static_cast<std::size_t>(feed)];
  if (feed_) refuseAs("invalid-input", name, rulesOf(*feed_).otherFeed);
  const auto refuseIf = [feed](bool given, const char* setting) {
    if (given) refuseAs("invalid-option", setting, rulesOf(feed).ignoredSetting);
  };
  if (feed != Feed::kClasses) {
    refuseIf(classes_.labels.has_value(), "classes");
    refuseIf(classes_.score.method != ClassMethod::kLac, "score");
  }
  if (feed == Feed::kPredictions || feed == Feed::kBands) return;
  const auto [sides, range] = settings_.shape;
  refuseIf(sides != Sides::kSymmetric, "sides");
  refuseIf(std::isfinite(range.min) || std::isfinite(range.max), "range");
}

Issued AdaptiveConformal::predictPathInto(const Path& path, std::int32_t series,
                                          const IntervalsOut& out) {
  const auto& [lower, upper, scales] = path.bands;
  const char* field = path.points ? "prediction" : "lower";
  requireLength("upper", upper.size(), lower.size());
  if (given(scales)) requireLength("scale", scales.size(), lower.size());
  out.requireRows(levels() * lower.size());
  requireFinite(field, lower);
  requireFinite("upper", upper);
  requirePositive("scale", scales);
  const Feed feed = feedOf(path.points);
  requireFeed(feed);
  const double id = status().issued + 1;
  const double stamp = tracker_.predictBands(path.bands, {series}, true, out);
  feed_ = feed;
  return {id, stamp};
}

IssuedPath AdaptiveConformal::predictPath(const Path& path, std::int32_t series) {
  Intervals intervals(levels() * path.bands.lower.size());
  const Issued issued = predictPathInto(path, series, intervals.out());
  return {issued, std::move(intervals)};
}

// Always in doubles, so that a row scores the same in every call, whatever its precision.
Matrix<const double> AdaptiveConformal::probabilitiesOf(const ClassRows& rows,
                                                        Array<double>& room) const {
  const bool known = columns_ > 0 || classes_.labels;
  const bool fits = rows.columns() >= 1 && rows.columns() <= kMostColumns &&
                    (!known || rows.columns() == columns_);
  if (rows.rows() > 0 && !fits) {
    refuseAs("shape-mismatch", rows.areLogits() ? "logits" : "probabilities",
             "must have a column for each of the classes", rows.columns());
  }
  const Matrix<const double> probabilities = rows.asProbabilities(room);
  requireFeed(Feed::kClasses);
  return probabilities;
}

Matrix<const double> AdaptiveConformal::probabilitiesOf(const ClassHistory& past,
                                                        Array<double>& room) const {
  const Matrix<const double> probabilities = probabilitiesOf(past.rows, room);
  requireLength("y", past.y.size(), probabilities.rows);
  requireIndices("y", past.y, probabilities.columns);
  return probabilities;
}

IssuedLabels AdaptiveConformal::predictLabels(const ClassRows& row, StreamKey key) {
  if (row.rows() != 1) refuseAs("shape-mismatch", "data", "must be one row", row.rows());
  Array<double> room;
  const Matrix<const double> probabilities = probabilitiesOf(row, room);
  Array<double> scores(row.columns());
  classScores(classes_.score, probabilities, {scores.data(), 1, scores.size()});
  awaited_.reserve();
  tracker_.predictScore(scores, key);
  feed_ = Feed::kClasses;
  columns_ = row.columns();
  awaited_.add(status().issued, std::move(scores));
  awaited_.remove(tracker_.pending().lastDropped());
  IssuedLabels issued{latest(), {}, std::vector<std::int32_t>(levels())};
  for (std::size_t level = 0; level < levels(); ++level) {
    const double threshold = tracker_.threshold(level);
    const LabelSets set = LabelSets::written<double>(
        LabelSets::evenStarts(1, columns_), [&](Flags bits, Output keys) {
          return classSets(classes_.score, probabilities, {&threshold, 1, 1}, {}, bits, keys);
        });
    for (const std::int32_t column : set.at(0)) issued.columns.push_back(column);
    issued.ends[level] = static_cast<std::int32_t>(issued.columns.size());
  }
  return issued;
}

std::vector<LevelMask> AdaptiveConformal::updatePath(Issued issued, Values y) {
  std::vector<LevelMask> covered(y.size());
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (!std::isnan(y[i])) tracker_.requireOutcome(ownId(issued, i + 1), y[i], i);
  }
  for (std::size_t i = 0; i < y.size(); ++i) {
    covered[i] = std::isnan(y[i]) ? -1 : tracker_.updateBand(ownId(issued, i + 1), y[i]);
  }
  return covered;
}

void AdaptiveConformal::forget(Issued issued, std::size_t step) {
  bool path = false;
  for (std::size_t each = 1; step == 0 && each <= horizon(); ++each) {
    if (!tracker_.awaitsStep(issued.id, each)) continue;
    tracker_.forget(ownId(issued, each));
    path = true;
  }
  if (path) return;
  const double id = ownId(issued, step);
  tracker_.forget(id);
  awaited_.remove(id);
}

void AdaptiveConformal::drop(std::int32_t series) {
  for (const double id : tracker_.drop(series)) awaited_.remove(id);
}

void AdaptiveConformal::requireShape(const BandHistory& past) const {
  const auto& [lower, upper, scales] = past.bands;
  requireLength("upper", upper.size(), lower.size());
  if (given(scales)) requireLength("scales", scales.size(), lower.size());
  requireLength("y", past.y.size(), lower.size());
  requireFeed(feedOf(past.points));
}

void AdaptiveConformal::check(const BandHistory& past) const {
  requireShape(past);
  tracker_.scoresOf(past.bands, past.y, past.streams);
  tracker_.requireStreams(past.streams, past.y.size());
}

void AdaptiveConformal::check(const ClassHistory& past) const {
  Array<double> room;
  probabilitiesOf(past, room);
  tracker_.requireStreams(past.streams, past.y.size());
}

void AdaptiveConformal::check(Values scores, const RowStreams& streams) const {
  requireFeed(Feed::kScores);
  requireTrackable(scores);
  tracker_.requireStreams(streams, scores.size());
}

// In all three, empty outputs make it a warm start.
void AdaptiveConformal::learn(const BandHistory& past, const IntervalsOut& out) {
  requireShape(past);
  if (past.y.empty()) return;
  tracker_.replayBands(past.bands, past.y, past.streams, out);
  feed_ = feedOf(past.points);
}

void AdaptiveConformal::learn(Matrix<const double> probabilities, const ClassHistory& past,
                              Output thresholds) {
  if (past.y.empty()) return;
  Array<double> scores(past.y.size());
  labelScores(classes_.score, probabilities, past.y, scores);
  learn(Feed::kClasses, scores, past.streams, thresholds);
  columns_ = probabilities.columns;
}

void AdaptiveConformal::learn(Feed feed, Values scores, const RowStreams& streams,
                              Output thresholds) {
  requireFeed(feed);
  if (scores.empty()) return;
  tracker_.replayScores(scores, streams, thresholds);
  feed_ = feed;
}

void AdaptiveConformal::warmStart(const BandHistory& past) { learn(past, {}); }

void AdaptiveConformal::warmStart(const ClassHistory& past) {
  Array<double> room;
  learn(probabilitiesOf(past, room), past, {});
}

void AdaptiveConformal::warmStart(Values scores, const RowStreams& streams) {
  learn(Feed::kScores, scores, streams, {});
}

void AdaptiveConformal::replayInto(const BandHistory& past, const IntervalsOut& out) {
  out.requireRows(levels() * past.y.size());
  learn(past, out);
}

std::size_t AdaptiveConformal::replayInto(const ClassHistory& past, Flags bits, Output keys,
                                          Output thresholds) {
  Array<double> room;
  const Matrix<const double> probabilities = probabilitiesOf(past, room);
  requireRoomForSets(probabilities, bits, keys);
  Array<double> own(thresholds.empty() ? levels() * past.y.size() : 0);
  if (thresholds.empty()) thresholds = own;
  requireLength("the thresholds", thresholds.size(), levels() * past.y.size());
  learn(probabilities, past, thresholds);
  return writeSets(classes_.score, probabilities, thresholds, bits, keys);
}

std::size_t AdaptiveConformal::labelSetsInto(const ClassRows& rows, Values thresholds, Flags bits,
                                             Output keys) const {
  Array<double> room;
  const Matrix<const double> probabilities = probabilitiesOf(rows, room);
  requireRoomForSets(probabilities, bits, keys);
  requireLength("the thresholds", thresholds.size(), probabilities.rows);
  return writeSets(classes_.score, probabilities, thresholds, bits, keys);
}

void AdaptiveConformal::replayInto(Values scores, Output thresholds, const RowStreams& streams) {
  requireLength("the thresholds", thresholds.size(), levels() * scores.size());
  learn(Feed::kScores, scores, streams, thresholds);
}

Intervals AdaptiveConformal::replay(const BandHistory& past) {
  Intervals intervals(levels() * past.y.size());
  replayInto(past, intervals.out());
  return intervals;
}

LabelSets AdaptiveConformal::replay(const ClassHistory& past) {
  Array<double> room;
  const Matrix<const double> probabilities = probabilitiesOf(past, room);
  Array<double> thresholds(levels() * probabilities.rows);
  std::vector<double> repeated;
  for (std::size_t level = 0; level < levels(); ++level) {
    repeated.insert(repeated.end(), probabilities.flat().begin(), probabilities.flat().end());
  }
  const Matrix<const double> rows{repeated.data(), thresholds.size(), probabilities.columns};
  return LabelSets::written<double>(
      LabelSets::evenStarts(rows.rows, rows.columns), [&](Flags bits, Output keys) {
        learn(probabilities, past, thresholds);
        return writeSets(classes_.score, rows, thresholds, bits, keys);
      });
}

std::vector<double> AdaptiveConformal::replay(Values scores, const RowStreams& streams) {
  std::vector<double> thresholds(levels() * scores.size());
  replayInto(scores, thresholds, streams);
  return thresholds;
}

void AdaptiveConformal::labelState(Archive& archive) {
  archive.count("columns", columns_, kMostColumns);
  archive.require(columns_ > 0 && (!classes_.labels || classes_.labels->size() == columns_),
                  "columns");
  // A tracker of format 1 goes on as it began, since its window holds scores of that kind.
  archive.newer("byTail", classes_.score.byTail, false);
  if (archive.reads() && !classes_.score.byTail) classes_.score.topClass = TopClass::kDrawn;
  awaited_.state(archive, columns_);
}

void AdaptiveConformal::state(Archive& archive) {
  archive.nested("options", [&] {
    settings_.state(archive);
    classes_.score.state(archive);
    archive.field("classes", classes_.labels);
  });
  std::optional<Feed> feed = feed_;
  archive.field("feed", feed);
  if (archive.reads()) {
    *this = AdaptiveConformal(settings_, classes_);
    if (feed) requireFeed(*feed);
    feed_ = feed;
  }
  if (feed == Feed::kClasses) archive.nested("labels", [&] { labelState(archive); });
  const bool many = archive.has("series", tracker_.many());
  if (many) archive.field("series", seriesNames_);
  packed<double>(archive, "numbers", [&](Archive& part) { tracker_.state(part, many); });
  archive.require(awaited_.lastId() <= status().issued, "awaited");
}

}  // namespace coverset
