#include "coverset/streams/adaptive_conformal.h"

#include "base/expose.h"
#include "streams/reply.h"

namespace coverset::embind {
namespace {

AdaptiveConformal create(TrackerSettings settings, ClassScore score, bool named,
                         std::size_t classes) {
  return AdaptiveConformal(settings,
                           {score, named ? std::optional(Labels(classes)) : std::nullopt});
}

TrackerStatus status(const AdaptiveConformal& tracker) { return tracker.status(); }

std::uintptr_t replyWith(const IssuedInterval& issued) {
  return reply(issued.id, issued.stamp, issued.lower, issued.upper, issued.empty);
}

std::uintptr_t predict(AdaptiveConformal& tracker, double prediction, double scale) {
  return replyWith(tracker.predict(prediction, scale));
}

std::uintptr_t predictBand(AdaptiveConformal& tracker, double lower, double upper, double scale) {
  return replyWith(tracker.predictBand(lower, upper, scale));
}

std::uintptr_t predictThreshold(AdaptiveConformal& tracker) {
  const IssuedThreshold issued = tracker.predictThreshold();
  return reply(issued.id, issued.stamp, issued.threshold);
}

// A tracker works in doubles, and the block is scratch.
ClassRows rowsOf(Matrix<double> rows, bool logits) {
  return (logits ? ClassRows::logits(rows) : ClassRows::probabilities(rows)).overwritable();
}

IssuedLabels predictLabels(AdaptiveConformal& tracker, Matrix<double> row, bool logits) {
  return tracker.predictLabels(rowsOf(row, logits));
}

bool update(AdaptiveConformal& tracker, double id, double stamp, double outcome) {
  return tracker.update({id, stamp}, outcome);
}

void forget(AdaptiveConformal& tracker, double id, double stamp) { tracker.forget({id, stamp}); }

void checkBands(const AdaptiveConformal& tracker, Values lower, Values upper, Values scales,
                Values y, bool points) {
  tracker.check(BandHistory{{lower, upper, scales}, y, points});
}

void warmBands(AdaptiveConformal& tracker, Values lower, Values upper, Values scales, Values y,
               bool points) {
  tracker.warmStart(BandHistory{{lower, upper, scales}, y, points});
}

void replayBands(AdaptiveConformal& tracker, Values lower, Values upper, Values scales, Values y,
                 bool points, Output lowerOut, Output upperOut, Flags empty) {
  tracker.replayInto({{lower, upper, scales}, y, points}, {lowerOut, upperOut, empty});
}

void checkLabels(const AdaptiveConformal& tracker, Matrix<double> rows, bool logits, Indices y) {
  tracker.check(ClassHistory{rowsOf(rows, logits), y});
}

void warmLabels(AdaptiveConformal& tracker, Matrix<double> rows, bool logits, Indices y) {
  tracker.warmStart(ClassHistory{rowsOf(rows, logits), y});
}

std::size_t replayLabels(AdaptiveConformal& tracker, Matrix<double> rows, bool logits, Indices y,
                         Flags bits, Output keys) {
  return tracker.replayInto({rowsOf(rows, logits), y}, bits, keys);
}

void checkScores(const AdaptiveConformal& tracker, Values scores) { tracker.check(scores); }
void warmScores(AdaptiveConformal& tracker, Values scores) { tracker.warmStart(scores); }
void replayScores(AdaptiveConformal& tracker, Values scores, Output thresholds) {
  tracker.replayInto(scores, thresholds);
}

}  // namespace

COVERSET_UNIT(streams_adaptive_conformal) {
  COVERSET_USES(sets_sides);
  COVERSET_USES(classification_class_score);
  exposeEnum<TrackerMethod>("TrackerMethod");
  value_object<TrackerSettings>("TrackerSettings")
      .field("alpha", &TrackerSettings::alpha)
      .field("method", &TrackerSettings::method)
      .field("gamma", &TrackerSettings::gamma)
      .field("window", &TrackerSettings::window)
      .field("shape", &TrackerSettings::shape)
      .field("maxPending", &TrackerSettings::maxPending);
  value_object<TrackerStatus>("TrackerStatus")
      .field("issued", &TrackerStatus::issued)
      .field("steps", &TrackerStatus::steps)
      .field("misses", &TrackerStatus::misses)
      .field("seen", &TrackerStatus::seen);
  value_object<TrackerShortfall>("TrackerShortfall")
      .field("needed", &TrackerShortfall::needed)
      .field("window", &TrackerShortfall::window)
      .field("narrowWindow", &TrackerShortfall::narrowWindow)
      .field("warmingUp", &TrackerShortfall::warmingUp);
  value_object<IssuedLabels>("IssuedLabels")
      .field("id", &IssuedLabels::id)
      .field("stamp", &IssuedLabels::stamp)
      .field("columns", &IssuedLabels::columns);
  Class<AdaptiveConformal, Saveable>("AdaptiveConformal")
      .restorable()
      .factory<&create>("create(settings, score, named, classes)")
      .method<&status>("status")
      .method<&AdaptiveConformal::pending>("pending")
      .method<&AdaptiveConformal::dropped>("dropped")
      .method<&AdaptiveConformal::shortfall>("shortfall")
      .method<&predict>("predict(prediction, scale)")
      .method<&predictBand>("predictBand(lower, upper, scale)")
      .method<&predictThreshold>("predictThreshold")
      .method<&predictLabels>("predictLabels(row, logits)")
      .method<&update>("update(id, stamp, outcome)")
      .method<&forget>("forget(id, stamp)")
      .method<&checkBands>("checkBands(lower, upper, scales, y, points)")
      .method<&warmBands>("warmBands(lower, upper, scales, y, points)")
      .method<&replayBands>(
          "replayBands(lower, upper, scales, y, points, lowerOut, upperOut, empty)")
      .method<&checkLabels>("checkLabels(rows, logits, y)")
      .method<&warmLabels>("warmLabels(rows, logits, y)")
      .method<&replayLabels>("replayLabels(rows, logits, y, bits, keys)")
      .method<&checkScores>("checkScores(scores)")
      .method<&warmScores>("warmScores(scores)")
      .method<&replayScores>("replayScores(scores, thresholds)");
}

}  // namespace coverset::embind
