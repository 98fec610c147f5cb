// Regression as classification over bins of the target (after Guha et al. 2024).
//
// Bins are ranked by probability per unit width. An outcome's score is the mass of the bins ranked
// strictly above its own, so tied bins share a score. Outside the edges it is +infinity. Bins are
// [a, b), and the last is closed. Of equal bins with [0.2, 0.5, 0.3], the first has the score 0.8.
// With `byTail` the scores are held as in tail_mass.h. Saves of format 1 hold plain sums.
#pragma once

#include "coverset/base/archive.h"
#include "coverset/sets/regions.h"

namespace coverset {

// Refuses edges that are fewer than 2, or not finite and strictly increasing.
void requireEdges(Values edges);

void binScores(Values edges, Matrix<const double> probabilities, Values y, Range range,
               Output scores, bool byTail = true);

// `allowForRounding` is as in SetRule.
void binRegions(Values edges, Matrix<const double> probabilities, PerRow thresholds,
                bool allowForRounding, Regions& out, bool byTail = true);

enum class BinSpacing { kEqual, kQuantile };
Names namesOf(BinSpacing);

// The edges of at most `bins` bins that span the targets, of equal width or of about equal count.
// Pass training targets, never those of calibration. Targets 0 and 8 in 2 bins give 0, 4, 8.
std::vector<double> binEdges(Values targets, std::size_t bins = 50,
                             BinSpacing spacing = BinSpacing::kEqual);

}  // namespace coverset
