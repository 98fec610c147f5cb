#include "coverset/distributions/distribution.h"

#include "coverset/distributions/tails.h"

namespace coverset {

double Distribution::logMassBetween(double low, double high) {
  return logBetween(low == -kInfinity ? low : position(low).max,
                    high == kInfinity ? high : position(high).min);
}

double Distribution::slack(double threshold) const { return slackOf(threshold); }

std::unique_ptr<Distribution> makeDistribution(const Forecasts& forecasts, Use use) {
  forecasts.checkShape();
  if (forecasts.family == Family::kMixture) return makeMixture(forecasts, use);
  if (forecasts.family > Family::kMixture) return makePiecewise(forecasts, use);
  return makeLocationScale(forecasts);
}

}  // namespace coverset
