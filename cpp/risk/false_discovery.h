// Turns scores and p-values into flags, at a false-alarm rate or at a false discovery rate.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// Flags each score above its conformal threshold, which is each whose p-value is at most alpha.
void flagAbove(Values scores, PerRow thresholds, Flags flags);

// Flags each p-value that is at most the cutoff.
void flagAtMost(Values pValues, double cutoff, Flags flags);

// The Benjamini-Hochberg cutoff: the largest k fdr / m that at least k of the m p-values reach, or
// 0. On conformal p-values, which share a calibration set, it still keeps the expected share of
// false flags at or below fdr (Bates et al. 2023). Linear time. {0.01, 0.06, 0.5} at 0.1 give 0.2
// / 3.
double falseDiscoveryCutoff(Values pValues, double fdr);

}  // namespace coverset
