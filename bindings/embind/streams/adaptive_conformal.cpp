#include "coverset/streams/adaptive_conformal.h"

#include "base/expose.h"
#include "streams/reply.h"

namespace coverset::embind {
namespace {

AdaptiveConformal create(TrackerSettings settings, Values alphas, ClassScore score, bool named,
                         std::size_t classes) {
  for (const double alpha : alphas) settings.alphas.push_back(alpha);
  return AdaptiveConformal(settings,
                           {score, named ? std::optional(Labels(classes)) : std::nullopt});
}

TrackerStatus status(const AdaptiveConformal& tracker) { return tracker.status(); }

TrackerStatus statusOf(const AdaptiveConformal& tracker, std::int32_t series, std::int32_t step) {
  return tracker.statusOf({series, step});
}

std::uintptr_t replyWith(const IssuedInterval& issued) {
  return reply(issued.id, issued.stamp, issued.lower, issued.upper, issued.empty);
}

std::uintptr_t predict(AdaptiveConformal& tracker, double prediction, double scale,
                       std::int32_t series) {
  return replyWith(tracker.predict(prediction, scale, {series}));
}

std::uintptr_t predictBand(AdaptiveConformal& tracker, double lower, double upper, double scale) {
  return replyWith(tracker.predictBand(lower, upper, scale));
}

// As `reply`: the id and stamp, and then the lower ends, upper ends and flags of kMostLevels
// levels.
std::uintptr_t predictLevels(AdaptiveConformal& tracker, double lower, double upper, double scale,
                             bool points, std::int32_t series, std::int32_t step) {
  static std::array<double, 2 + 3 * kMostLevels> latest;
  std::array<std::uint8_t, kMostLevels> empty{};
  const std::size_t levels = tracker.levels();
  const Issued issued = tracker.predictInto(
      lower, upper, scale, points, {series, step},
      {{&latest[2], levels}, {&latest[2 + kMostLevels], levels}, {empty.data(), levels}});
  latest[0] = issued.id;
  latest[1] = issued.stamp;
  for (std::size_t i = 0; i < levels; ++i) latest[2 + 2 * kMostLevels + i] = empty[i];
  return reinterpret_cast<std::uintptr_t>(latest.data());
}

std::uintptr_t predictPath(AdaptiveConformal& tracker, Values lower, Values upper, Values scales,
                           bool points, std::int32_t series, Output lowerOut, Output upperOut,
                           Flags empty) {
  const Issued issued = tracker.predictPathInto({{lower, upper, scales}, points}, series,
                                                {lowerOut, upperOut, empty});
  return reply(issued.id, issued.stamp);
}

std::uintptr_t predictThreshold(AdaptiveConformal& tracker, std::int32_t series,
                                std::int32_t step) {
  const IssuedThreshold issued = tracker.predictThreshold({series, step});
  return reply(issued.id, issued.stamp, issued.threshold);
}

// A tracker works in doubles, and the block is scratch.
ClassRows rowsOf(Matrix<double> rows, bool logits) {
  return (logits ? ClassRows::logits(rows) : ClassRows::probabilities(rows)).overwritable();
}

IssuedLabels predictLabels(AdaptiveConformal& tracker, Matrix<double> row, bool logits,
                           std::int32_t series, std::int32_t step) {
  return tracker.predictLabels(rowsOf(row, logits), {series, step});
}

// Apart from updateStep, because a call of up to three numbers crosses faster.
LevelMask update(AdaptiveConformal& tracker, double id, double stamp, double outcome) {
  return tracker.updateStep({id, stamp}, 0, outcome);
}

LevelMask updateStep(AdaptiveConformal& tracker, double id, double stamp, std::int32_t step,
                     double outcome) {
  return tracker.updateStep({id, stamp}, step, outcome);
}

std::vector<LevelMask> updatePath(AdaptiveConformal& tracker, double id, double stamp, Values y) {
  return tracker.updatePath({id, stamp}, y);
}

void forget(AdaptiveConformal& tracker, double id, double stamp, std::int32_t step) {
  tracker.forget({id, stamp}, step);
}

void checkBands(const AdaptiveConformal& tracker, Values lower, Values upper, Values scales,
                Values y, bool points) {
  tracker.check(BandHistory{{lower, upper, scales}, y, points});
}

// Each of the three that learn is a warm start if it is given no outputs.
void learnBands(AdaptiveConformal& tracker, Values lower, Values upper, Values scales, Values y,
                bool points, Indices series, Indices steps, std::size_t pathLength, Output lowerOut,
                Output upperOut, Flags empty) {
  const BandHistory past{{lower, upper, scales}, y, points, {series, steps, pathLength}};
  if (!given(empty)) return tracker.warmStart(past);
  tracker.replayInto(past, {lowerOut, upperOut, empty});
}

void checkLabels(const AdaptiveConformal& tracker, Matrix<double> rows, bool logits, Indices y) {
  tracker.check(ClassHistory{rowsOf(rows, logits), y});
}

std::size_t learnLabels(AdaptiveConformal& tracker, Matrix<double> rows, bool logits, Indices y,
                        Indices series, Indices steps, Flags bits, Output keys, Output thresholds) {
  const ClassHistory past{rowsOf(rows, logits), y, {series, steps}};
  if (given(keys)) return tracker.replayInto(past, bits, keys, thresholds);
  tracker.warmStart(past);
  return 0;
}

std::size_t labelSets(const AdaptiveConformal& tracker, Matrix<double> rows, bool logits,
                      Values thresholds, Flags bits, Output keys) {
  return tracker.labelSetsInto(rowsOf(rows, logits), thresholds, bits, keys);
}

void checkScores(const AdaptiveConformal& tracker, Values scores) { tracker.check(scores); }

void learnScores(AdaptiveConformal& tracker, Values scores, Indices series, Indices steps,
                 Output thresholds) {
  if (!given(thresholds)) return tracker.warmStart(scores, {series, steps});
  tracker.replayInto(scores, thresholds, {series, steps});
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
      .field("seen", &TrackerStatus::seen)
      .field("pending", &TrackerStatus::pending)
      .field("otherMisses", &TrackerStatus::otherMisses);
  value_object<TrackerShortfall>("TrackerShortfall")
      .field("needed", &TrackerShortfall::needed)
      .field("window", &TrackerShortfall::window)
      .field("narrowWindow", &TrackerShortfall::narrowWindow)
      .field("warmingUp", &TrackerShortfall::warmingUp)
      .field("opened", &TrackerShortfall::opened);
  value_object<IssuedLabels>("IssuedLabels")
      .field("id", &IssuedLabels::id)
      .field("stamp", &IssuedLabels::stamp)
      .field("columns", &IssuedLabels::columns)
      .field("ends", &IssuedLabels::ends);
  Class<AdaptiveConformal, Saveable>("AdaptiveConformal")
      .restorable()
      .factory<&create>("create(settings, alphas, score, named, classes)")
      .method<&status>("status")
      .method<&statusOf>("statusOf(series, step)")
      .method<&AdaptiveConformal::dropped>("dropped")
      .method<&AdaptiveConformal::shortfall>("shortfall")
      .method<&AdaptiveConformal::seriesCount>("seriesCount")
      .method<&AdaptiveConformal::follows>("follows(series)")
      .method<&AdaptiveConformal::drop>("drop(series)")
      .method<&predict>("predict(prediction, scale, series)")
      .method<&predictBand>("predictBand(lower, upper, scale)")
      .method<&predictPath>("predictPath(lower, upper, scales, points, series, low, high, empty)")
      .method<&predictLevels>("predictLevels(lower, upper, scale, points, series, step)")
      .method<&predictThreshold>("predictThreshold(series, step)")
      .method<&AdaptiveConformal::latestThreshold>("latestThreshold(level)")
      .method<&predictLabels>("predictLabels(row, logits, series, step)")
      .method<&update>("update(id, stamp, outcome)")
      .method<&updateStep>("updateStep(id, stamp, step, outcome)")
      .method<&updatePath>("updatePath(id, stamp, y)")
      .method<&forget>("forget(id, stamp, step)")
      .method<&checkBands>("checkBands(lower, upper, scales, y, points)")
      .method<&learnBands>(
          "learnBands(lower, upper, scales, y, points, series, steps, length, low, high, empty)")
      .method<&checkLabels>("checkLabels(rows, logits, y)")
      .method<&learnLabels>("learnLabels(rows, logits, y, series, steps, bits, keys, thresholds)")
      .method<&labelSets>("labelSets(rows, logits, thresholds, bits, keys)")
      .method<&checkScores>("checkScores(scores)")
      .method<&learnScores>("learnScores(scores, series, steps, thresholds)");
}

}  // namespace coverset::embind
