// Scores whose sets are level sets of the predictive density, in as many pieces as it has modes.
#pragma once

#include "coverset/distributions/distribution.h"
#include "coverset/sets/regions.h"

namespace coverset {

enum class DensityScore {
  // -log p(y). It gives the smallest sets on average, and an empty one for a very diffuse row.
  // A standard normal gives y = 0 the score 0.9189.
  kDensity,
  // The mass of denser outcomes (Izbicki et al. 2022), kept as -log(1 - mass) so that it does not
  // round to 1. Its sets are never empty, and cover more evenly.
  kHpd,
};
Names namesOf(DensityScore);

void densityScores(const Forecasts& forecasts, DensityScore score, Values y, Range range,
                   Output scores, Use use = Use::kDensity);

// The kDensity scores of the caller's own log density at each outcome.
void densityScores(Values logDensities, Output scores);

// The forecasts' own log density at each y. A single forecast serves every y.
void logDensities(const Forecasts& forecasts, Values y, Output out);
std::vector<double> logDensities(const Forecasts& forecasts, Values y);

void densityRegions(const Forecasts& forecasts, DensityScore score, PerRow thresholds, Regions& out,
                    Use use = Use::kDensity);

}  // namespace coverset
