#include "coverset/causal/importance_weights.h"

#include <algorithm>
#include <cmath>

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

void trimProbabilities(Output probabilities, double margin) {
  for (double& probability : probabilities)
    probability = std::clamp(probability, margin, 1 - margin);
}

void shiftWeights(Values probabilities, double sourceRows, double targetRows, Output weights) {
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double p = std::clamp(probabilities[i], 0.1 / sourceRows, 1 - 0.1 / targetRows);
    weights[i] = p / (1 - p) * sourceRows / targetRows;
  }
}

void armWeights(Values propensities, bool treatedArm, Population population, Output weights) {
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double treated = propensities[i];
    if (!(treated >= 1e-300 && treated < 1))
      refuse("propensities", "must be above 0 and below 1", treated, i);
    const double here = treatedArm ? treated : 1 - treated;
    const double elsewhere = treatedArm ? 1 - treated : treated;
    weights[i] = (population == Population::kEveryone ? 1 : elsewhere) / here;
  }
}

void effectIntervals(const IntervalsOut& treated, const IntervalsOut& control,
                     const IntervalsOut& out) {
  for (std::size_t i = 0; i < out.lower.size(); ++i) {
    out.lower[i] = treated.lower[i] - control.upper[i];
    out.upper[i] = treated.upper[i] - control.lower[i];
    out.empty[i] = treated.empty[i] | control.empty[i];
    if (out.empty[i] == 0) continue;
    const double middle = out.lower[i] / 2 + out.upper[i] / 2;
    out.lower[i] = out.upper[i] = std::isfinite(middle) ? middle : 0;
  }
}

}  // namespace coverset
