// The engine of AdaptiveConformal: it runs a rule for each calibrated side of each level of each
// stream, and matches feedback to the prediction that it is about. It checks outcomes and past
// rows, and trusts lengths and new bands. A call that refuses its input changes nothing.
//
// Use one tracker either for bands (predictBands, updateBand, replayBands) or for any other score
// (predictScore, updateScore, replayScores). Outputs hold all rows of one level, then of the next.
//
// tracker.cpp keeps the streams and saves them, tracker_rules.cpp runs their rules,
// tracker_tickets.cpp takes one prediction at a time, and tracker_replay.cpp takes past rows.
#pragma once

#include <vector>

#include "coverset/base/error.h"
#include "coverset/sets/sides.h"
#include "coverset/streams/pending.h"
#include "coverset/streams/stream.h"

namespace coverset {

// See rule.h. kAuto is the expert rule.
enum class TrackerMethod { kAuto, kAci, kDtaci, kPid, kDecay };
Names namesOf(TrackerMethod);

inline constexpr std::size_t kLargestWindow = 1'000'000;
inline constexpr std::size_t kUsualPending = 100'000;

struct TrackerSettings {
  // The long-run miss rate.
  double alpha = 0.1;
  TrackerMethod method = TrackerMethod::kAuto;
  // 0 stands for the method's own step size. kAuto and kDtaci take no other.
  double gamma = 0;
  // 0 stands for 500 (100 for PID), or more if a small alpha needs it.
  std::size_t window = 0;
  // For intervals. Equal tails run one rule for each side, at alpha / 2.
  BandShape shape = {};
  // Past this many predictions without feedback, the oldest is dropped. The default grows with the
  // series and steps, by twice what a forecast of every step at every time keeps waiting.
  std::size_t maxPending = kUsualPending;
  // Several miss rates in place of `alpha`, in any order. Their sets are nested: see levels.h.
  std::vector<double> alphas = {};

  [[nodiscard]] Values levels() const { return alphas.empty() ? Values(&alpha, 1) : alphas; }
  void state(Archive& archive);
};

// Why sets may be the whole space.
struct TrackerShortfall {
  // The scores that the least alpha needs, and how many its window holds.
  double needed = 0;
  double window = 0;
  // The window can never hold enough.
  bool narrowWindow = false;
  // The streams that more scores will help.
  double warmingUp = 0;
  // The streams that have been opened since the tracker was made or restored.
  double opened = 0;
};

class Tracker {
 public:
  explicit Tracker(const TrackerSettings& settings);

  [[nodiscard]] std::size_t levels() const { return levels_.size(); }
  [[nodiscard]] const TrackerStatus& status() const { return status_; }
  // The counts of the streams that match.
  [[nodiscard]] TrackerStatus status(StreamKey key) const;
  [[nodiscard]] const Pending& pending() const { return pending_; }
  [[nodiscard]] TrackerShortfall shortfall() const;
  // Whether it has been given any series or step.
  [[nodiscard]] bool many() const { return many_; }
  // The furthest step so far.
  [[nodiscard]] std::size_t horizon() const { return horizon_; }
  // One more than the highest code so far.
  [[nodiscard]] std::size_t seriesCount() const { return streams_.size() - 1; }
  [[nodiscard]] bool follows(std::int32_t series) const;

  // Issues a prediction for each row, at the steps from key.step on, with the next ids. A path's
  // steps share the stamp of the first, and go by its id. Returns that stamp.
  std::uint32_t predictBands(const Bands& rows, StreamKey key, bool path, const IntervalsOut& out);
  // Returns the first level's threshold. `subject` is what the prediction is about, and only
  // changes its stamp.
  double predictScore(Values subject = {}, StreamKey key = {});
  // Of the latest prediction of a score.
  [[nodiscard]] double threshold(std::size_t level) const {
    return tickets_[level * ticketLength_];
  }

  // A hash of the input and threshold of a pending prediction. Ids count from 1 in every
  // tracker, so this is what tells a prediction from another tracker's. It survives a save.
  [[nodiscard]] std::uint32_t stamp(double id);
  // Refuses a prediction that was issued with another stamp.
  void requireStamp(double id, double stamp);
  // Whether this step of the path with this id awaits feedback. Its own id is id + step - 1.
  [[nodiscard]] bool awaitsStep(double id, std::size_t step);
  // The id of such a step, or of a prediction on its own, whose step may also be given as 0.
  [[nodiscard]] double idOf(double id, std::size_t step);

  // Refuses what updateBand would, as this row of a list.
  void requireOutcome(double id, double y, std::size_t row);
  LevelMask updateBand(double id, double y);
  LevelMask updateScore(double id, double score);
  // Gives up on a prediction's feedback.
  void forget(double id);
  // Frees all that is known of a series, and returns the ids that it still awaited.
  std::vector<double> drop(std::int32_t series);

  // Predicts and updates, row by row. The outcome of a row at step h is learned only when its
  // stream has issued h - 1 more, and with streams a `y` of NaN never is. With empty outputs it is
  // a warm start: the rows are learned from, but not counted as hits or misses.
  void replayBands(const Bands& bands, Values y, const RowStreams& of, const IntervalsOut& out);
  void replayScores(Values scores, const RowStreams& of, Output thresholds);

  // Refuses the rows that replayBands would, and gives the scores of each side in turn.
  std::vector<double> scoresOf(const Bands& bands, Values y, const RowStreams& of) const;
  // Refuses streams that a replay would, and gives the highest series and step.
  StreamKey requireStreams(const RowStreams& of, std::size_t rows) const;

  // Its numbers, without names. Read only into a new tracker with the same settings, and with what
  // many() was.
  void state(Archive& archive, bool many = false);

 private:
  // A pending record is the band's lower end, upper end and scale, and then a ticket for each rule.
  static constexpr std::size_t kBandLength = 3;
  // A place says which stream a record belongs to, how many that had issued, and the id of its
  // path, or 0. Records from before there were many streams have none.
  enum Place : std::uint8_t { kSeries, kStep, kOrdinal, kPath, kStamp, kPlaceLength };

  // Rows that a replay has scored. `bands` is null for scores of another kind.
  struct Past {
    const Bands* bands;
    Values y;
    Values scores;
    Output thresholds;
  };

  [[nodiscard]] std::size_t ruleCount() const { return levels() * sides_.size(); }
  [[nodiscard]] std::size_t windowOf(double alpha) const;
  [[nodiscard]] Stream newStream() const;
  void requireRoom(StreamKey key, std::ptrdiff_t row = kNowhere) const;
  void grow(StreamKey furthest);
  Stream& open(StreamKey key);
  void scoreRows(const Bands& bands, Values y, double* scores) const;
  void requireCell(double lower, double upper, double scale, double y, std::ptrdiff_t row,
                   std::ptrdiff_t column) const;
  void issue(Stream& stream, double* tickets);
  void writeIntervals(const Bands& bands, const double* thresholds, std::size_t stride,
                      const IntervalsOut& out, std::size_t firstRow) const;
  [[nodiscard]] bool outside(const Bands& row, double y, Side side, double threshold) const;
  LevelMask learn(Stream& stream, const double* tickets, const Bands* row, double y,
                  const double* scores, double lag, bool counted);
  void countsState(Archive& archive, TrackerStatus& status) const;
  void streamsState(Archive& archive);

  [[nodiscard]] double* awaited(double id);
  [[nodiscard, gnu::always_inline]] bool isOpen(StreamKey key) const {
    const std::size_t series = key.series + 1U;
    const std::size_t step = key.step - 1U;
    return series < streams_.size() && step < streams_[series].size() &&
           !streams_[series][step].rules.empty();
  }
  [[nodiscard, gnu::always_inline]] Stream& at(StreamKey key) {
    return isOpen(key) ? streams_[key.series + 1][key.step - 1] : open(key);
  }
  void admit(StreamKey key, std::size_t steps);
  std::uint32_t enqueue(StreamKey key, const std::array<double, kBandLength>& band, double path);
  Stream& release(double id, double& lag);
  LevelMask settle(double id, double* record, const Bands* row, double y, const double* scores);

  void replay(const Past& past, const RowStreams& of);
  void replayStream(Stream& stream, const Past& past, const std::size_t* next, std::size_t step);

  TrackerSettings settings_;
  Levels levels_;
  // The terms of a band's score that the rules of a level follow.
  std::span<const Side> sides_;
  // By series, the unnamed one first, and then by step.
  std::vector<std::vector<Stream>> streams_;
  std::size_t horizon_ = 1;
  bool many_ = false;
  TrackerShortfall shortfall_;
  // The scores that end a stream's warm-up.
  double enough_ = 0;
  std::size_t ticketLength_;
  // What the rules last issued.
  std::vector<double> tickets_;
  Pending pending_;
  Pending places_;
  TrackerStatus status_;
  // The latest prediction, whose feedback is usually next and then needs no hash.
  double stampedId_ = 0;
  double latestStamp_ = 0;
};

// Refuses scores that a tracker cannot take: NaN, and anything above kLargestScore in size.
void requireTrackable(Values scores);

}  // namespace coverset
