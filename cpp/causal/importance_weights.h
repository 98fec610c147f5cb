// Weights that make calibration rows stand in for another population (Tibshirani et al. 2019), and
// their use for treatment effects (Lei and Candès 2021).
#pragma once

#include "coverset/sets/band.h"

namespace coverset {

// (sum w)^2 / sum w^2: how many unweighted rows are as informative. Weights 1, 1, 2 give 8 / 3.
double effectiveSampleSize(Values weights);

// The same for estimated density ratios of the source rows. Those have mean 1 only if the source
// has rows like all of the target's, and the rest of the target is left with none.
double overlappingSampleSize(Values weights);

// Keeps fitted probabilities within [margin, 1 - margin], where a forest may say 0 or 1.
void trimProbabilities(Output probabilities, double margin);

// The density ratio, target over source, from the probability that a row is from the target.
void shiftWeights(Values probabilities, double sourceRows, double targetRows, Output weights);

// Whom an arm's outcome is predicted for.
enum class Population { kEveryone, kOtherArm };

// With p the chance of being in the arm: 1 / p for everyone, and (1 - p) / p for the other arm.
void armWeights(Values propensities, bool treatedArm, Population population, Output weights);

// The interval of treated - control. It is empty where either is.
void effectIntervals(const IntervalsOut& treated, const IntervalsOut& control,
                     const IntervalsOut& out);

}  // namespace coverset
