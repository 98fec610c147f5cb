#include "coverset/distributions/distribution.h"

#include "coverset/distributions/tails.h"

namespace coverset {

double Distribution::logMassBetween(double low, double high) {
  return logBetween(low == -kInfinity ? low : position(low).max,
                    high == kInfinity ? high : position(high).min);
}

// The depth is roughly how far the level is below the peak.
double Distribution::guessLevel(double depth) {
  const double typical = logDensity(outcomeAt(-0.5));
  return (std::isfinite(typical) ? typical : 0) - depth;
}

double Distribution::slack(double threshold) const { return slackOf(threshold); }

std::unique_ptr<Distribution> makeDistribution(const Forecasts& forecasts, Use use) {
  forecasts.checkShape();
  if (forecasts.family == Family::kMixture) return makeMixture(forecasts, use);
  if (forecasts.family > Family::kMixture) return makePiecewise(forecasts, use);
  return makeLocationScale(forecasts);
}

}  // namespace coverset
