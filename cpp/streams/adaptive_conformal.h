// Prediction sets for a stream that may drift: the long-run share of misses is alpha, whatever the
// data do. Each prediction is issued with an id, and its outcome may be reported at any later time,
// or never. rule.h has each method's formula and bound.
//
//   AdaptiveConformal tracker({.alpha = 0.1});
//   const IssuedInterval issued = tracker.predict(forecast);
//   tracker.update(issued, y);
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

struct IssuedLabels : Issued {
  // The most likely first.
  std::vector<std::int32_t> columns;
};

struct IssuedThreshold : Issued {
  // The set is every outcome whose score is at most this. It may be infinite.
  double threshold = 0;
};

// Past rows, oldest first.
struct BandHistory {
  static BandHistory ofPoints(Values predictions, Values y, Values scales = {}) {
    return {Bands::around(predictions, scales), y, true};
  }

  Bands bands;
  Values y;
  bool points = false;
};

struct ClassHistory {
  ClassRows rows;
  // Each row's true column.
  Indices y;
};

// Why sets may be the whole space.
struct TrackerShortfall {
  // The scores that alpha needs, and how many the window holds.
  double needed = 0;
  double window = 0;
  // The window can never hold enough.
  bool narrowWindow = false;
  // More scores will help.
  bool warmingUp = false;
};

class AdaptiveConformal : public Saveable {
 public:
  static constexpr const char* kKind = "AdaptiveConformal";

  explicit AdaptiveConformal(const TrackerSettings& settings = {}, TrackedClasses classes = {});

  [[nodiscard]] const TrackerSettings& settings() const { return settings_; }
  [[nodiscard]] std::optional<Feed> feed() const { return feed_; }
  [[nodiscard]] const TrackerStatus& status() const { return tracker_.status(); }
  // Predictions that await feedback, and those that were dropped past maxPending.
  [[nodiscard]] std::size_t pending() const { return tracker_.pending().size(); }
  [[nodiscard]] double dropped() const { return tracker_.pending().dropped(); }
  [[nodiscard]] TrackerShortfall shortfall() const;

  // `scale` is how large an error to expect. The interval widens in proportion.
  IssuedInterval predict(double prediction, double scale = 1);
  IssuedInterval predictBand(double lower, double upper, double scale = 1);
  // Takes one row.
  IssuedLabels predictLabels(const ClassRows& row);
  // For a score of the caller's own. Higher is worse.
  IssuedThreshold predictThreshold();

  // Reports the outcome: its value, its column or its score, as the feed has it. Returns whether
  // the set that was issued covered it.
  bool update(Issued issued, double outcome);
  // Gives up on a prediction whose outcome will never be known.
  void forget(Issued issued);

  // Predicts and then updates, row by row. For scores it gives each row's threshold.
  Intervals replay(const BandHistory& past);
  LabelSets replay(const ClassHistory& past);
  std::vector<double> replay(Values scores);

  // The same into the caller's arrays. Label sets are as simd::MemberWriter writes them.
  void replayInto(const BandHistory& past, const IntervalsOut& out);
  std::size_t replayInto(const ClassHistory& past, Flags bits, Output keys);
  void replayInto(Values scores, Output thresholds);

  // Learns from rows without counting them as hits or misses.
  void warmStart(const BandHistory& past);
  void warmStart(const ClassHistory& past);
  void warmStart(Values scores);

  // Refuses what replay would, for a caller who wants all of several batches learned or none.
  void check(const BandHistory& past) const;
  void check(const ClassHistory& past) const;
  void check(Values scores) const;
  // Refuses another feed than the one that is followed, and settings that this one would ignore.
  void requireFeed(Feed feed) const;

  void state(Archive& archive) override;

 private:
  IssuedInterval issueBand(Feed feed, double lower, double upper, double scale);
  [[nodiscard]] Issued latest();
  void requireOwn(Issued issued);
  void requireShape(const BandHistory& past) const;
  Matrix<const double> probabilitiesOf(const ClassRows& rows, Array<double>& room) const;
  Matrix<const double> probabilitiesOf(const ClassHistory& past, Array<double>& room) const;
  void learn(const BandHistory& past, const IntervalsOut& out);
  void learn(Matrix<const double> probabilities, Indices y, Output thresholds);
  void learn(Feed feed, Values scores, Output thresholds);
  void labelState(Archive& archive);

  // As they were given, which is how they are saved.
  TrackerSettings settings_;
  TrackedClasses classes_;
  Tracker tracker_;
  std::optional<Feed> feed_;
  // The number of classes, or 0 until it is known.
  std::size_t columns_;
  AwaitedLabels awaited_;
};

}  // namespace coverset
