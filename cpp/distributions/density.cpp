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

// The lowest level whose HPD score is within the threshold.
double hpdLevel(Distribution& distribution, double threshold, std::vector<Range>& pieces) {
  // This score is itself found by root-finding, so it needs more room than the others.
  const double tolerance = 1e-11 * (1 + threshold);
  const double target = threshold + 4 * tolerance;
  const auto miss = [&](double level) { return hpdScore(distribution, level, pieces) - target; };
  // The score is roughly how far the level is below the peak.
  const double typical = distribution.logDensity(distribution.outcomeAt(-0.5));
  const double guess = (std::isfinite(typical) ? typical : 0) - threshold;
  Evaluation near{guess, miss(guess)};
  const bool within = near.value <= 0;
  for (int doubling = 0; doubling < 1024; ++doubling) {
    const double level = guess + std::ldexp(within ? -1 : 1, doubling);
    const Evaluation far{level, miss(level)};
    if ((far.value <= 0) != within)
      return solve(miss, within ? near : far, within ? far : near, tolerance);
    // No finite density is this high, so point masses alone fill the set.
    if (level > 1000) return level;
    near = far;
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

void densityRegions(const Forecasts& forecasts, DensityScore score, PerRow thresholds,
                    Regions& out, Use use) {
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
