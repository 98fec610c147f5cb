#include "coverset/causal/importance_weights.h"

#include <algorithm>

#include "coverset/base/error.h"
#include "coverset/calibration/threshold.h"
#include "coverset/learners/table.h"

namespace coverset {

double effectiveSampleSize(Values weights) {
  requireWeights(weights);
  double heaviest = 0;
  for (const double weight : weights) heaviest = std::max(heaviest, weight);
  if (heaviest == 0) return 0;
  double sum = 0;
  double squares = 0;
  for (const double weight : weights) {
    sum += weight / heaviest;
    squares += (weight / heaviest) * (weight / heaviest);
  }
  return sum * sum / squares;
}

double overlappingSampleSize(Values weights) {
  const double overlap = std::min(meanOf(weights), 1.0);
  return effectiveSampleSize(weights) * overlap * overlap;
}

void shiftWeights(Values probabilities, double sourceRows, double targetRows, Output weights) {
  requireLength("the weights", weights.size(), probabilities.size());
  if (!(sourceRows >= 1)) refuse("sourceRows", "must be at least 1", sourceRows);
  if (!(targetRows >= 1)) refuse("targetRows", "must be at least 1", targetRows);
  requireNumbers("probabilities", probabilities);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double p = std::clamp(probabilities[i], 0.1 / sourceRows, 1 - 0.1 / targetRows);
    weights[i] = p / (1 - p) * sourceRows / targetRows;
  }
}

Names namesOf(Population) {
  static constexpr std::array kNames{"everyone", "other-arm"};
  return kNames;
}

void requirePropensities(Values propensities) {
  for (std::size_t i = 0; i < propensities.size(); ++i) {
    if (!(propensities[i] >= 1e-300 && propensities[i] < 1))
      refuse("propensities", "must be above 0 and below 1", propensities[i], i);
  }
}

void trimPropensities(Output propensities) {
  constexpr double kMargin = 0.01;
  for (double& propensity : propensities) propensity = std::clamp(propensity, kMargin, 1 - kMargin);
}

void armWeights(Values propensities, bool treatedArm, Population population, Output weights) {
  requireLength("the weights", weights.size(), propensities.size());
  requirePropensities(propensities);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double treated = propensities[i];
    const double here = treatedArm ? treated : 1 - treated;
    const double elsewhere = treatedArm ? 1 - treated : treated;
    weights[i] = (population == Population::kEveryone ? 1 : elsewhere) / here;
  }
}

}  // namespace coverset
