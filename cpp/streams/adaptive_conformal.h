// Prediction sets for a stream that may drift: the long-run share of misses is alpha, whatever the
// data do. Each prediction is issued with an id, and its outcome may be reported at any later time,
// or never. rule.h has each method's formula and bound.
//
//   AdaptiveConformal tracker({.alpha = 0.1});
//   const IssuedInterval issued = tracker.predict(forecast);
//   tracker.update(issued, y);
//
// Each step ahead of each series is a stream with its own promise, and `alphas` gives nested sets.
// Results then hold all rows of one level, and then of the next.
//
//   AdaptiveConformal tracker({.alphas = {0.2, 0.05}});
//   const IssuedPath path = tracker.predictPath({Bands::around(nextWeek), true}, store);
//   tracker.updateStep(path, 1, tomorrow);
//
// ACI with gamma 1e-9, after a warm start on errors of 1, 2, ..., 100, gives prediction ± 91.
// A call that refuses its input changes nothing.
#pragma once

#include "coverset/base/class_rows.h"
#include "coverset/classification/class_score.h"
#include "coverset/sets/label_sets.h"
#include "coverset/streams/awaited_labels.h"
#include "coverset/streams/tracker.h"

namespace coverset {

// What a tracker follows. Its first row decides, because their scores are not comparable.
enum class Feed { kPredictions, kBands, kClasses, kScores };
Names namesOf(Feed);

// For label sets.
struct TrackedClasses {
  // `topClass` and `byTail` are the tracker's to set.
  ClassScore score = ClassScore::usual(ClassMethod::kLac);
  // The label of each column, for saves.
  std::optional<Labels> labels = {};
};

struct Issued {
  static constexpr double kUnstamped = -1;

  // Counts from 1 in every tracker.
  double id = 0;
  // Tells this prediction from another tracker's. Any tracker takes an id without one.
  double stamp = kUnstamped;
};

struct IssuedInterval : Issued {
  double lower = 0;
  double upper = 0;
  bool empty = false;
};

struct IssuedPath : Issued {
  Intervals intervals;
};

struct IssuedLabels : Issued {
  // The most likely first.
  std::vector<std::int32_t> columns;
  // Where the columns of each level end.
  std::vector<std::int32_t> ends;
};

struct IssuedThreshold : Issued {
  // The set is every outcome whose score is at most this. It may be infinite.
  double threshold = 0;
};

// A band for each step. `points` says that they are point predictions.
struct Path {
  Bands bands;
  bool points = false;
};

// Past rows. Those of each stream are oldest first.
struct BandHistory {
  static BandHistory ofPoints(Values predictions, Values y, Values scales = {},
                              RowStreams streams = {}) {
    return {Bands::around(predictions, scales), y, true, streams};
  }

  Bands bands;
  // With series or steps, NaN is an outcome that has not arrived.
  Values y;
  bool points = false;
  RowStreams streams = {};
};

struct ClassHistory {
  ClassRows rows;
  // Each row's true column.
  Indices y;
  RowStreams streams = {};
};

class AdaptiveConformal : public Saveable {
 public:
  static constexpr const char* kKind = "AdaptiveConformal";

  explicit AdaptiveConformal(const TrackerSettings& settings = {}, TrackedClasses classes = {});

  [[nodiscard]] const TrackerSettings& settings() const { return settings_; }
  [[nodiscard]] std::optional<Feed> feed() const { return feed_; }
  [[nodiscard]] const TrackerStatus& status() const { return tracker_.status(); }
  // Of one stream, or with StreamKey::kAll of a series or a step.
  [[nodiscard]] TrackerStatus statusOf(StreamKey key) const { return tracker_.status(key); }
  // Predictions that await feedback, and those that were dropped past maxPending.
  [[nodiscard]] std::size_t pending() const { return tracker_.pending().size(); }
  [[nodiscard]] double dropped() const { return tracker_.pending().dropped(); }
  [[nodiscard]] TrackerShortfall shortfall() const { return tracker_.shortfall(); }
  [[nodiscard]] std::size_t levels() const { return tracker_.levels(); }
  // The furthest step so far, and one more than the highest code of a series.
  [[nodiscard]] std::size_t horizon() const { return tracker_.horizon(); }
  [[nodiscard]] std::size_t seriesCount() const { return tracker_.seriesCount(); }
  [[nodiscard]] bool follows(std::int32_t series) const { return tracker_.follows(series); }
  // The names that a save from JavaScript gave its series, by code.
  [[nodiscard]] const Labels& seriesNames() const { return seriesNames_; }

  // `scale` is how large an error to expect. The interval widens in proportion. These two give the
  // first level.
  IssuedInterval predict(double prediction, double scale = 1, StreamKey key = {});
  IssuedInterval predictBand(double lower, double upper, double scale = 1, StreamKey key = {});
  // The same at every level. `points` says that both ends are one point prediction.
  Issued predictInto(double lower, double upper, double scale, bool points, StreamKey key,
                     const IntervalsOut& out);
  // Every level of every step from 1.
  IssuedPath predictPath(const Path& path, std::int32_t series = StreamKey::kUnnamed);
  Issued predictPathInto(const Path& path, std::int32_t series, const IntervalsOut& out);
  // Takes one row.
  IssuedLabels predictLabels(const ClassRows& row, StreamKey key = {});
  // For a score of the caller's own. Higher is worse. It gives the first level.
  IssuedThreshold predictThreshold(StreamKey key = {});
  // What the latest predictThreshold gave any level.
  [[nodiscard]] double latestThreshold(std::size_t level) const;

  // Reports the outcome: its value, its column or its score, as the feed has it. Returns whether
  // the set that was issued at the first level covered it.
  bool update(Issued issued, double outcome) { return (updateStep(issued, 0, outcome) & 1) != 0; }
  // The same for a step of a path, or with step 0 for a prediction on its own, at every level.
  LevelMask updateStep(Issued issued, std::size_t step, double outcome);
  // Reports the first steps of a path, all or none. A NaN is left to wait, and its entry is -1.
  std::vector<LevelMask> updatePath(Issued issued, Values y);
  // Gives up on a prediction whose outcome will never be known. Of a path, on one step, or with
  // step 0 on all that are left.
  void forget(Issued issued, std::size_t step = 0);
  // Frees a series and forgets its predictions. Its code may then be given to a new one.
  void drop(std::int32_t series);

  // Predicts and then updates, row by row. An outcome h steps ahead is held back until its stream
  // has issued h - 1 more. For scores it gives each row's threshold.
  Intervals replay(const BandHistory& past);
  LabelSets replay(const ClassHistory& past);
  std::vector<double> replay(Values scores, const RowStreams& streams = {});

  // The same into the caller's arrays. Label sets are as simd::MemberWriter writes them, and those
  // of the first level: labelSetsInto makes any level's from its thresholds.
  void replayInto(const BandHistory& past, const IntervalsOut& out);
  std::size_t replayInto(const ClassHistory& past, Flags bits, Output keys, Output thresholds = {});
  void replayInto(Values scores, Output thresholds, const RowStreams& streams = {});
  std::size_t labelSetsInto(const ClassRows& rows, Values thresholds, Flags bits,
                            Output keys) const;

  // Learns from rows without counting them as hits or misses.
  void warmStart(const BandHistory& past);
  void warmStart(const ClassHistory& past);
  void warmStart(Values scores, const RowStreams& streams = {});

  // Refuses what replay would, for a caller who wants all of several batches learned or none.
  void check(const BandHistory& past) const;
  void check(const ClassHistory& past) const;
  void check(Values scores, const RowStreams& streams = {}) const;
  // Refuses another feed than the one that is followed, and settings that this one would ignore.
  void requireFeed(Feed feed) const;

  void state(Archive& archive) override;

 private:
  static Feed feedOf(bool points) { return points ? Feed::kPredictions : Feed::kBands; }
  IssuedInterval firstLevel(double lower, double upper, double scale, bool points, StreamKey key);
  [[nodiscard]] Issued latest();
  [[nodiscard]] double ownId(Issued issued, std::size_t step);
  void requireShape(const BandHistory& past) const;
  Matrix<const double> probabilitiesOf(const ClassRows& rows, Array<double>& room) const;
  Matrix<const double> probabilitiesOf(const ClassHistory& past, Array<double>& room) const;
  void learn(const BandHistory& past, const IntervalsOut& out);
  void learn(Matrix<const double> probabilities, const ClassHistory& past, Output thresholds);
  void learn(Feed feed, Values scores, const RowStreams& streams, Output thresholds);
  void labelState(Archive& archive);

  // As they were given, which is how they are saved.
  TrackerSettings settings_;
  TrackedClasses classes_;
  Tracker tracker_;
  std::optional<Feed> feed_;
  // The number of classes, or 0 until it is known.
  std::size_t columns_;
  AwaitedLabels awaited_;
  Labels seriesNames_;
};

}  // namespace coverset
