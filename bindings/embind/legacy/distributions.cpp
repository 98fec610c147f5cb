#include "coverset/base/error.h"
#include "coverset/distributions/bins.h"
#include "coverset/distributions/density.h"
#include "coverset/distributions/pit.h"
#include "coverset/distributions/predictive_system.h"
#include "coverset/sets/level_search.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

using Rows = Matrix<const double>;
using Doubles = std::vector<double>;

// `shared` is the family, the tail scale, and then the levels.
Forecasts unpack(Values shared, Rows first, Rows second, Rows third) {
  return {static_cast<Family>(static_cast<int>(shared[0])),
          first,
          second,
          third,
          shared.subspan(2),
          shared[1]};
}

void scorePit(Values shared, Rows first, Rows second, Rows third, Values y, Side side, double min,
              double max, PitScale scale, Output out) {
  pitScores(unpack(shared, first, second, third), y, side, {min, max}, scale, out);
}

void invertPit(Values shared, Rows first, Rows second, Rows third, PerRow lowerThresholds,
               PerRow upperThresholds, double min, double max, PitScale scale, Output lower,
               Output upper, Flags empty) {
  pitIntervals(unpack(shared, first, second, third), lowerThresholds, upperThresholds, {min, max},
               scale, {lower, upper, empty});
}

void publishPit(Values scores, PitScale scale, Output out) {
  for (std::size_t i = 0; i < scores.size(); ++i) out[i] = publishedPit(scores[i], scale);
}

void cutIntervals(Values low, Values high, double min, double max, Output lower, Output upper,
                  Flags empty) {
  for (std::size_t i = 0; i < low.size(); ++i)
    IntervalsOut{lower, upper, empty}.set(i, low[i], high[i], {min, max});
}

void scoreDensity(Values shared, Rows first, Rows second, Rows third, DensityScore score, Values y,
                  double min, double max, Output out) {
  densityScores(unpack(shared, first, second, third), score, y, {min, max}, out);
}

void invertDensity(Values shared, Rows first, Rows second, Rows third, DensityScore score,
                   PerRow thresholds, RegionWriter& out) {
  densityRegions(unpack(shared, first, second, third), score, thresholds, out);
}

void negateLogDensities(Values given, Output out) {
  requireNumbers("logDensities", given);
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = -given[i];
}

void density(Values shared, Rows first, Rows second, Rows third, Values y, Output out) {
  logDensities(unpack(shared, first, second, third), y, out);
}

void scoreBins(Values edges, Rows probabilities, Values y, double min, double max, Output out,
               bool byTail) {
  binScores(edges, probabilities, y, {min, max}, out, byTail);
}

RegionWriter newRegionWriter(double min, double max) { return RegionWriter({min, max}); }

void takeRegions(RegionWriter& writer, Doubles& ends, std::vector<std::uint8_t>& open,
                 std::vector<std::int32_t>& starts) {
  ends.swap(writer.ends);
  open.swap(writer.open);
  starts.swap(writer.starts);
  writer.starts = {0};
}

void sizes(Rows ends, Indices starts, Output out) { regionSizes({ends, {}, starts}, out); }

void contain(Rows ends, std::span<const std::uint8_t> open, Indices starts, Values y, Flags out) {
  regionsContain({ends, open, starts}, y, out);
}

void hulls(Rows ends, Indices starts, double min, double max, Output lower, Output upper,
           Flags empty) {
  regionHulls({ends, {}, starts}, {min, max}, {lower, upper, empty});
}

LevelSearch newLevelSearch(double from, double to, std::size_t gridSize, double min, double max) {
  return {{from, to}, gridSize, {min, max}};
}

void startSearch(LevelSearch& search, double threshold, MassCheck::Kind kind, double tolerance,
                 double densest, Doubles& probes) {
  search.start(threshold, {kind, tolerance, densest});
  probes = search.probes();
}

std::ptrdiff_t answerSearch(LevelSearch& search, Output values, double sign, Doubles& probes) {
  for (double& value : values) value *= sign;
  const std::ptrdiff_t undefined = search.answer(values);
  probes = search.probes();
  return undefined;
}

double finishSearch(const LevelSearch& search, RegionWriter& out) {
  search.write(out);
  return search.missedMass() ? search.massFound() : -1;
}

void systemCdf(Values sorted, Indices starts, Values tails, double unit, Values predictions,
               Values scales, Values y, Indices groups, Values weights, double tau, bool above,
               double min, double max, Output out) {
  predictiveCdf({sorted, starts, tails, unit}, Bands::around(predictions, scales), y, groups,
                weights, tau, {min, max}, out);
  for (std::size_t i = 0; above && i < out.size(); ++i) out[i] = 1 - out[i];
}

void systemIntegrals(Values sorted, Indices starts, Values tails, double unit, Matrix<double> out) {
  crpsIntegrals({sorted, starts, tails, unit}, out);
}

void systemCrps(Values sorted, Indices starts, Values tails, double unit, Rows integrals,
                Values predictions, Values scales, Values y, Indices groups, double min, double max,
                Output out) {
  predictiveCrps({sorted, starts, tails, unit}, integrals, Bands::around(predictions, scales), y,
                 groups, {min, max}, out);
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_distributions) {
  expose<&scorePit>("pitScores");
  expose<&pitScoresOfCdf>("pitScoresOfCdf");
  expose<&invertPit>("pitIntervals");
  expose<&pitLevels>("pitLevels");
  expose<&publishPit>("publishPit");
  expose<&cutIntervals>("cutIntervals");
  expose<&scoreDensity>("densityScores");
  expose<&invertDensity>("densityRegions");
  expose<&negateLogDensities>("negateLogDensities");
  expose<&density>("logDensities");
  expose<&requireEdges>("checkEdges");
  expose<&scoreBins>("binScores");
  expose<&binRegions>("binRegions");
  expose<&edgesFromTargets>("edgesFromTargets");
  expose<&newRegionWriter>("newRegionWriter");
  expose<&takeRegions>("takeRegions");
  expose<&sizes>("regionSizes");
  expose<&contain>("regionsContain");
  expose<&hulls>("regionHulls");
  expose<&newLevelSearch>("newLevelSearch");
  expose<&allowForFloats>("allowForFloats");
  expose<&massTolerance>("massTolerance");
  expose<&startSearch>("startSearch");
  expose<&answerSearch>("answerSearch");
  expose<&finishSearch>("finishSearch");
  expose<&systemCdf>("predictiveCdf");
  expose<&systemIntegrals>("crpsIntegrals");
  expose<&systemCrps>("predictiveCrps");
}

}  // namespace coverset::embind::legacy
