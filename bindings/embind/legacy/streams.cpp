#include <array>

#include "coverset/anomalies/nearest_neighbour.h"
#include "coverset/anomalies/training_split.h"
#include "coverset/base/error.h"
#include "coverset/learners/mahalanobis.h"
#include "coverset/risk/false_discovery.h"
#include "coverset/streams/backtest.h"
#include "coverset/streams/drift_alarm.h"
#include "coverset/streams/tracker.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

// A single step returns its few numbers here, by address: a frame would cost more than the step.
double reply(const std::array<double, 8>& values) {
  static std::array<double, 8> latest;
  latest = values;
  return addressOf(latest.data());
}

template <class Stream>
void saveState(Stream& stream, std::vector<double>& state) {
  LegacyArchive archive = LegacyArchive::saving(state);
  stream.transfer(archive);
}

template <class Stream>
void restoreState(Stream& stream, Values state) {
  LegacyArchive archive = LegacyArchive::restoring(state);
  stream.transfer(archive);
  archive.finish();
}

Tracker newTracker(TrackerMethod method, double alpha, double gamma, std::size_t window,
                   TrackerSides sides, double min, double max, std::size_t maxPending) {
  return Tracker({method, alpha, gamma, window, sides, {min, max}, maxPending});
}

double trackerStatus(const Tracker& tracker) {
  const auto [issued, steps, misses, seen] = tracker.status();
  return reply({issued, steps, misses, seen, static_cast<double>(tracker.pending().size()),
                tracker.pending().dropped(), static_cast<double>(tracker.settings().window)});
}

double predictBand(Tracker& tracker, double lower, double upper, double scale) {
  double low = 0;
  double high = 0;
  std::uint8_t empty = 0;
  tracker.predictBand({{&lower, 1}, {&upper, 1}, {&scale, 1}},
                      {{&low, 1}, {&high, 1}, {&empty, 1}});
  const double id = tracker.status().issued;
  return reply({id, static_cast<double>(tracker.stamp(id)), low, high, static_cast<double>(empty)});
}

double predictScore(Tracker& tracker, Values subject) {
  const double threshold = tracker.predictScore(subject);
  const double id = tracker.status().issued;
  return reply(
      {id, static_cast<double>(tracker.stamp(id)), threshold, tracker.pending().lastDropped()});
}

// A stamp of -1 stands for a bare id.
Tracker& stamped(Tracker& tracker, double id, double stamp) {
  if (stamp != -1) tracker.requireStamp(id, stamp);
  return tracker;
}

bool updateBand(Tracker& tracker, double id, double stamp, double y) {
  return stamped(tracker, id, stamp).updateBand(id, y);
}
bool updateScore(Tracker& tracker, double id, double stamp, double y) {
  return stamped(tracker, id, stamp).updateScore(id, y);
}
void forget(Tracker& tracker, double id, double stamp) { stamped(tracker, id, stamp).forget(id); }

void checkBands(const Tracker& tracker, Values lower, Values upper, Values scales, Values y) {
  tracker.requireRows({lower, upper, scales}, y);
}

void replayBands(Tracker& tracker, Values lower, Values upper, Values scales, Values y,
                 Output lowerOut, Output upperOut, Flags empty) {
  tracker.replayBands({lower, upper, scales}, y, {lowerOut, upperOut, empty});
}

void replayScores(Tracker& tracker, Values scores, Output out) {
  tracker.replayScores(scores, out);
}

DriftAlarm newAlarm(double delta, DriftDirection direction, std::size_t memory, std::int64_t seed,
                    Values reference) {
  return DriftAlarm({delta, direction, memory, static_cast<std::uint64_t>(seed)}, reference);
}

double alarmStatus(const DriftAlarm& alarm) {
  const DriftStatus& status = alarm.status();
  return reply({status.steps, status.logWealth, status.pValue(), status.alarmAt, status.changeAt});
}

void observeOne(DriftAlarm& alarm, double score) { alarm.observe({&score, 1}); }
void observe(DriftAlarm& alarm, Values scores, Output logWealth) {
  alarm.observe(scores, logWealth);
}

void checkFeatures(Matrix<const double> rows, bool training) {
  requireFinite(training ? "training" : "features", rows);
}

NearestNeighbours newNeighbours(Matrix<const double> known, std::size_t k) { return {known, k}; }

void neighbourScores(const NearestNeighbours& known, Matrix<const double> rows, Output out) {
  known.scores(rows, out);
}

double runBacktest(std::span<const std::uint8_t> covered, double alpha) {
  const auto [misses, rate, independence, both] = backtest(covered, alpha);
  return reply({misses, rate.statistic, rate.pValue, independence.statistic, independence.pValue,
                both.statistic, both.pValue});
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_streams) {
  expose<&newTracker>("newTracker");
  expose<&trackerStatus>("trackerStatus");
  expose<&predictBand>("trackerPredictBand");
  expose<&predictScore>("trackerPredictScore");
  expose<&updateBand>("trackerUpdateBand");
  expose<&updateScore>("trackerUpdateScore");
  expose<&forget>("trackerForget");
  expose<&checkBands>("trackerCheckBands");
  expose<&requireTrackable>("trackerCheckScores");
  expose<&replayBands>("trackerReplayBands");
  expose<&replayScores>("trackerReplayScores");
  expose<&saveState<Tracker>>("trackerSave");
  expose<&restoreState<Tracker>>("trackerRestore");

  expose<&newAlarm>("newAlarm");
  expose<&alarmStatus>("alarmStatus");
  expose<&observeOne>("alarmObserveOne");
  expose<&observe>("alarmObserve");
  expose<&saveState<DriftAlarm>>("alarmSave");
  expose<&restoreState<DriftAlarm>>("alarmRestore");

  expose<&checkFeatures>("checkAnomalyFeatures");
  expose<&rowKeys>("rowKeys");
  expose<&splitForTraining>("splitForTraining");
  expose<&fitCovariance>("fitCovariance");
  expose<&newNeighbours>("newNeighbours");
  expose<&neighbourScores>("neighbourScores");
  expose<&flagAbove>("flagAbove");
  expose<&flagAtMost>("flagAtMost");
  expose<&falseDiscoveryCutoff>("falseDiscoveryCutoff");
  expose<&runBacktest>("backtest");
}

}  // namespace coverset::embind::legacy
