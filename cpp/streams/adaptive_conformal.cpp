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

Feed feedOf(const BandHistory& past) { return past.points ? Feed::kPredictions : Feed::kBands; }

void requireFiniteStep(const char* field, double value) {
  if (!std::isfinite(value)) refuse(field, "must be a finite number", value);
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
  classes_.score.topClass = TopClass::kScoresLeast;
  classes_.score.byTail = true;
}

TrackerShortfall AdaptiveConformal::shortfall() const {
  const double needed = tracker_.scoresNeeded();
  const double window = tracker_.settings().window;
  const bool narrow = window < needed && settings_.method != TrackerMethod::kAuto;
  return {needed, window, narrow, !narrow && status().seen < std::min(needed, window)};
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

Issued AdaptiveConformal::latest() {
  return {status().issued, static_cast<double>(tracker_.stamp(status().issued))};
}

IssuedInterval AdaptiveConformal::issueBand(Feed feed, double lower, double upper, double scale) {
  requireFiniteStep("scale", scale);
  if (scale <= 0) refuse("scale", "must be above 0", scale);
  requireFeed(feed);
  double low = 0;
  double high = 0;
  std::uint8_t empty = 0;
  tracker_.predictBand({{&lower, 1}, {&upper, 1}, {&scale, 1}},
                       {{&low, 1}, {&high, 1}, {&empty, 1}});
  feed_ = feed;
  return {latest(), low, high, empty != 0};
}

IssuedInterval AdaptiveConformal::predict(double prediction, double scale) {
  requireFiniteStep("prediction", prediction);
  return issueBand(Feed::kPredictions, prediction, prediction, scale);
}

IssuedInterval AdaptiveConformal::predictBand(double lower, double upper, double scale) {
  requireFiniteStep("lower", lower);
  requireFiniteStep("upper", upper);
  return issueBand(Feed::kBands, lower, upper, scale);
}

IssuedThreshold AdaptiveConformal::predictThreshold() {
  requireFeed(Feed::kScores);
  const double threshold = tracker_.predictScore();
  feed_ = Feed::kScores;
  return {latest(), threshold};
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

IssuedLabels AdaptiveConformal::predictLabels(const ClassRows& row) {
  if (row.rows() != 1) refuseAs("shape-mismatch", "data", "must be one row", row.rows());
  Array<double> room;
  const Matrix<const double> probabilities = probabilitiesOf(row, room);
  Array<double> scores(row.columns());
  classScores(classes_.score, probabilities, {scores.data(), 1, scores.size()});
  awaited_.reserve();
  const double threshold = tracker_.predictScore(scores);
  feed_ = Feed::kClasses;
  columns_ = row.columns();
  awaited_.add(status().issued, std::move(scores));
  awaited_.remove(tracker_.pending().lastDropped());
  const LabelSets set =
      LabelSets::written<double>(LabelSets::evenStarts(1, columns_), [&](Flags bits, Output keys) {
        return classSets(classes_.score, probabilities, {&threshold, 1, 1}, {}, bits, keys);
      });
  return {latest(), {set.at(0).begin(), set.at(0).end()}};
}

void AdaptiveConformal::requireOwn(Issued issued) {
  if (issued.stamp != Issued::kUnstamped) tracker_.requireStamp(issued.id, issued.stamp);
}

bool AdaptiveConformal::update(Issued issued, double outcome) {
  requireFiniteStep(feed_ == Feed::kScores ? "score" : "y", outcome);
  requireOwn(issued);
  if (feed_ == Feed::kScores) return tracker_.updateScore(issued.id, outcome);
  if (feed_ != Feed::kClasses) return tracker_.updateBand(issued.id, outcome);
  if (!(outcome >= 0 && outcome < columns_ && outcome == std::floor(outcome))) {
    refuse("y", "must be the column of a class", outcome);
  }
  // An id that awaits nothing has no scores, and the tracker says why.
  const Values scores = awaited_.find(issued.id);
  const double score = scores.empty() ? std::nan("") : scores[static_cast<std::size_t>(outcome)];
  const bool covered = tracker_.updateScore(issued.id, score);
  awaited_.remove(issued.id);
  return covered;
}

void AdaptiveConformal::forget(Issued issued) {
  requireOwn(issued);
  tracker_.forget(issued.id);
  awaited_.remove(issued.id);
}

void AdaptiveConformal::requireShape(const BandHistory& past) const {
  const auto& [lower, upper, scales] = past.bands;
  requireLength("upper", upper.size(), lower.size());
  if (given(scales)) requireLength("scales", scales.size(), lower.size());
  requireLength("y", past.y.size(), lower.size());
  requireFeed(feedOf(past));
}

void AdaptiveConformal::check(const BandHistory& past) const {
  requireShape(past);
  tracker_.requireRows(past.bands, past.y);
}

void AdaptiveConformal::check(const ClassHistory& past) const {
  Array<double> room;
  probabilitiesOf(past, room);
}

void AdaptiveConformal::check(Values scores) const {
  requireFeed(Feed::kScores);
  requireTrackable(scores);
}

// In all three, empty outputs make it a warm start.
void AdaptiveConformal::learn(const BandHistory& past, const IntervalsOut& out) {
  requireShape(past);
  if (past.y.empty()) return;
  tracker_.replayBands(past.bands, past.y, out);
  feed_ = feedOf(past);
}

void AdaptiveConformal::learn(Matrix<const double> probabilities, Indices y, Output thresholds) {
  if (y.empty()) return;
  Array<double> scores(y.size());
  labelScores(classes_.score, probabilities, y, scores);
  learn(Feed::kClasses, scores, thresholds);
  columns_ = probabilities.columns;
}

void AdaptiveConformal::learn(Feed feed, Values scores, Output thresholds) {
  requireFeed(feed);
  if (scores.empty()) return;
  tracker_.replayScores(scores, thresholds);
  feed_ = feed;
}

void AdaptiveConformal::warmStart(const BandHistory& past) { learn(past, {}); }

void AdaptiveConformal::warmStart(const ClassHistory& past) {
  Array<double> room;
  learn(probabilitiesOf(past, room), past.y, {});
}

void AdaptiveConformal::warmStart(Values scores) { learn(Feed::kScores, scores, {}); }

void AdaptiveConformal::replayInto(const BandHistory& past, const IntervalsOut& out) {
  out.requireRows(past.y.size());
  learn(past, out);
}

std::size_t AdaptiveConformal::replayInto(const ClassHistory& past, Flags bits, Output keys) {
  Array<double> room;
  const Matrix<const double> probabilities = probabilitiesOf(past, room);
  const std::size_t candidates = probabilities.flat().size();
  requireLength("the bits", bits.size(), (candidates + 7) / 8);
  requireLength("the keys", keys.size(), candidates + simd::kSpareKeys);
  if (candidates == 0) return 0;
  Array<double> thresholds(past.y.size());
  learn(probabilities, past.y, thresholds);
  return classSets(classes_.score, probabilities, {thresholds.data(), thresholds.size(), 1}, {},
                   bits, keys);
}

void AdaptiveConformal::replayInto(Values scores, Output thresholds) {
  requireLength("the thresholds", thresholds.size(), scores.size());
  learn(Feed::kScores, scores, thresholds);
}

Intervals AdaptiveConformal::replay(const BandHistory& past) {
  Intervals intervals(past.y.size());
  replayInto(past, intervals.out());
  return intervals;
}

LabelSets AdaptiveConformal::replay(const ClassHistory& past) {
  return LabelSets::written<double>(
      LabelSets::evenStarts(past.rows.rows(), past.rows.columns()),
      [&](Flags bits, Output keys) { return replayInto(past, bits, keys); });
}

std::vector<double> AdaptiveConformal::replay(Values scores) {
  std::vector<double> thresholds(scores.size());
  replayInto(scores, thresholds);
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
  packed<double>(archive, "numbers", [&](Archive& part) { tracker_.state(part); });
  archive.require(awaited_.lastId() <= status().issued, "awaited");
}

}  // namespace coverset
