#include "coverset/distributions/density.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/distributions/solve.h"
#include "coverset/distributions/tails.h"

namespace coverset {
namespace {

// A log density is a difference of logs, so its rounding does not shrink as it nears 0.
double lowered(double level) { return level - slackOf(level) - 1e-12; }

// -log of the mass whose density is at most the level.
double hpdScore(Distribution& distribution, double level, std::vector<Range>& pieces) {
  if (std::isinf(level)) return level > 0 ? 0 : kInfinity;
  pieces.clear();
  distribution.levelSet(std::nextafter(level, kInfinity), pieces);
  double logOutside = -kInfinity;
  double from = -kInfinity;
  for (const Range piece : pieces) {
    if (piece.min > from)
      logOutside = logAdd(logOutside, distribution.logMassBetween(from, piece.min));
    from = piece.max;
  }
  if (from < kInfinity)
    logOutside = logAdd(logOutside, distribution.logMassBetween(from, kInfinity));
  return std::max(-logOutside, 0.0);
}

// How fast the pieces shrink as their level rises, or NaN if the distribution cannot tell.
double shrinkRate(Distribution& distribution, std::span<const Range> pieces) {
  double rate = 0;
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    const auto [low, high] = pieces[k];
    if (k == 0 || low > pieces[k - 1].max) rate += 1 / distribution.logSlope(low);
    if (k + 1 == pieces.size() || high < pieces[k + 1].min) rate -= 1 / distribution.logSlope(high);
  }
  return rate > 0 ? rate : NAN;
}

// The lowest level whose HPD score is within the threshold.
double hpdLevel(Distribution& distribution, double threshold, std::vector<Range>& pieces) {
  // This score is itself found by root-finding, so it needs more room than the others.
  const double tolerance = 1e-11 * (1 + threshold);
  const double target = threshold + 4 * tolerance;
  const auto miss = [&](double level) { return hpdScore(distribution, level, pieces) - target; };
  const double guess = distribution.guessLevel(threshold);
  Evaluation inside{kInfinity, 0};
  Evaluation outside{-kInfinity, 0};
  double level = guess;
  for (int step = 0, doublings = 0; doublings <= 1024; ++step) {
    const double value = miss(level);
    (value <= 0 ? inside : outside) = {level, value};
    // Newton's step where it is safe. Otherwise a bracket is found, and then solved.
    const double fall = shrinkRate(distribution, pieces) * std::exp(level + value + target);
    const double next = level + std::clamp(value / fall, -4.0, 4.0);
    if (std::abs(value) <= tolerance && fall > 0) return level;
    if (next > outside.x && next < inside.x && step < 12) {
      level = next;
    } else if (inside.x - outside.x < kInfinity) {
      return solve(miss, inside, outside, tolerance);
    } else if (step > 0 && level > 1000) {
      // No finite density is this high, so point masses alone fill the set.
      return level;
    } else {
      level = guess + std::ldexp(value <= 0 ? -1 : 1, doublings++);
    }
  }
  return -kInfinity;
}

}  // namespace

Names namesOf(DensityScore) {
  static constexpr std::array kNames{"density", "hpd"};
  return kNames;
}

void densityScores(Values logDensities, Output scores) {
  requireLength("the scores", scores.size(), logDensities.size());
  requireNumbers("logDensities", logDensities);
  for (std::size_t row = 0; row < scores.size(); ++row) scores[row] = -logDensities[row];
}

void densityScores(const Forecasts& forecasts, DensityScore score, Values y, Range range,
                   Output scores, Use use) {
  const auto distribution = makeDistribution(forecasts, use);
  requireWithin("y", y, range);
  std::vector<Range> pieces;
  for (std::size_t row = 0; row < y.size(); ++row) {
    distribution->select(row);
    if (score == DensityScore::kDensity) {
      scores[row] = -distribution->logDensity(y[row]);
    } else if (distribution->symmetric()) {
      scores[row] = std::abs(distribution->position(y[row]).min);
    } else {
      scores[row] = hpdScore(*distribution, distribution->logDensity(y[row]), pieces);
    }
  }
}

void logDensities(const Forecasts& forecasts, Values y, Output out) {
  const auto distribution = makeDistribution(forecasts, Use::kDensity);
  if (forecasts.rows() != 1) requireLength("y", y.size(), forecasts.rows());
  requireLength("the log densities", out.size(), y.size());
  requireFinite("y", y);
  for (std::size_t row = 0; row < y.size(); ++row) {
    if (row < forecasts.rows()) distribution->select(row);
    out[row] = distribution->logDensity(y[row]);
  }
}

std::vector<double> logDensities(const Forecasts& forecasts, Values y) {
  std::vector<double> values(y.size());
  logDensities(forecasts, y, values);
  return values;
}

void densityRegions(const Forecasts& forecasts, DensityScore score, PerRow thresholds, Regions& out,
                    Use use) {
  const auto distribution = makeDistribution(forecasts, use);
  const bool hpd = score == DensityScore::kHpd;
  std::vector<Range> pieces;
  for (std::size_t row = 0; row < forecasts.rows(); ++row) {
    distribution->select(row);
    const double threshold = thresholds[row];
    if (threshold == kInfinity) {
      out.add({});
    } else if (hpd && distribution->symmetric()) {
      const double depth = threshold + distribution->slack(threshold);
      out.add({distribution->outcomeAt(-depth), distribution->outcomeAt(depth)});
    } else {
      const double level = hpd ? hpdLevel(*distribution, threshold, pieces) : -threshold;
      pieces.clear();
      if (level > -kInfinity) distribution->levelSet(lowered(level), pieces);
      if (level == -kInfinity) pieces.emplace_back();
      for (const Range piece : pieces) out.add(piece);
    }
    out.endRow();
  }
}

}  // namespace coverset
