// The engine of AdaptiveConformal: it runs a rule for each calibrated side, and matches feedback to
// the prediction that it is about. It checks values and trusts lengths. A call that refuses its
// input changes nothing.
//
// Use one tracker either for bands (predictBand, updateBand, replayBands) or for any other score
// (predictScore, updateScore, replayScores).
#pragma once

#include <memory>
#include <vector>

#include "coverset/sets/sides.h"
#include "coverset/streams/pending.h"
#include "coverset/streams/rule.h"

namespace coverset {

// See rule.h. kAuto is the expert rule.
enum class TrackerMethod { kAuto, kAci, kDtaci, kPid, kDecay };
Names namesOf(TrackerMethod);

inline constexpr std::size_t kLargestWindow = 1'000'000;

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
  // Past this many predictions without feedback, the oldest is dropped.
  std::size_t maxPending = 100'000;

  void state(Archive& archive);
};

struct TrackerStatus {
  // The id of the latest prediction. Ids count from 1.
  double issued = 0;
  // Predictions with feedback, and how many of them missed.
  double steps = 0;
  double misses = 0;
  // Scores learned from, a warm start included.
  double seen = 0;
};

class Tracker {
 public:
  explicit Tracker(const TrackerSettings& settings);

  [[nodiscard]] const TrackerSettings& settings() const { return settings_; }
  [[nodiscard]] const TrackerStatus& status() const { return status_; }
  [[nodiscard]] const Pending& pending() const { return pending_; }
  // The fewest scores that give each side a finite threshold.
  [[nodiscard]] double scoresNeeded() const;

  // Both issue the prediction whose id is then status().issued.
  void predictBand(const Bands& row, const IntervalsOut& out);
  // Returns the threshold. `subject` is what the prediction is about, and only changes its stamp.
  double predictScore(Values subject = {});

  // A hash of the input and threshold of a pending prediction. Ids count from 1 in every
  // tracker, so this is what tells a prediction from another tracker's. It survives a save.
  [[nodiscard]] std::uint32_t stamp(double id);
  // Refuses a prediction that was issued with another stamp.
  void requireStamp(double id, double stamp);

  // Both return whether the set that was issued covered.
  bool updateBand(double id, double y);
  bool updateScore(double id, double score);
  // Gives up on a prediction's feedback.
  void forget(double id);

  // Predicts and then updates, row by row. With empty outputs it is a warm start: the rows are
  // learned from, but not counted as hits or misses.
  void replayBands(const Bands& bands, Values y, const IntervalsOut& out);
  void replayScores(Values scores, Output thresholds);

  // Refuses the rows that replayBands would.
  void requireRows(const Bands& bands, Values y) const;

  // Its numbers, without names. Read only into a new tracker with the same settings.
  void state(Archive& archive);

 private:
  [[nodiscard]] double* awaited(double id);
  void scoreRows(const Bands& bands, Values y, std::size_t rule, Output scores) const;
  void issue(double* tickets);
  void writeIntervals(const Bands& bands, Values first, Values last, const IntervalsOut& out) const;
  [[nodiscard]] bool outside(const Bands& row, double y, std::size_t rule, double threshold) const;
  bool learn(const double* tickets, const Bands* row, double y, const double* scores, double lag,
             bool counted);

  TrackerSettings settings_;
  // The terms of a band's score that each rule follows.
  std::span<const Side> sides_;
  std::vector<std::unique_ptr<Rule>> rules_;
  std::size_t ticketLength_;
  Pending pending_;
  TrackerStatus status_;
};

// Refuses scores that a tracker cannot take: NaN, and anything above kLargestScore in size.
void requireTrackable(Values scores);

}  // namespace coverset
