// Weights that make calibration rows stand in for another population (Tibshirani et al. 2019), and
// their use for treatment effects (Lei and Candès 2021).
#pragma once

#include "coverset/base/archive.h"

namespace coverset {

// (sum w)^2 / sum w^2: how many unweighted rows are as informative. Weights 1, 1, 2 give 8 / 3.
double effectiveSampleSize(Values weights);

// The same for estimated density ratios of the source rows. Those have mean 1 only if the source
// has rows like all of the target's, and the rest of the target is left with none.
double overlappingSampleSize(Values weights);

// The density ratio, target over source, from the probability that a row is from the target.
void shiftWeights(Values probabilities, double sourceRows, double targetRows, Output weights);

// Whom an arm's outcome is predicted for.
enum class Population { kEveryone, kOtherArm };
Names namesOf(Population);

void requirePropensities(Values propensities);

// Keeps fitted propensities within [0.01, 0.99]. One nearer to 0 or 1 is mostly noise, and would
// give a vast weight.
void trimPropensities(Output propensities);

// With p the chance of being in the arm: 1 / p for everyone, and (1 - p) / p for the other arm.
void armWeights(Values propensities, bool treatedArm, Population population, Output weights);

}  // namespace coverset
