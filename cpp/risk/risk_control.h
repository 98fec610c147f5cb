// Conformal risk control (Angelopoulos et al. 2022). For a loss in [0, bound] that never rises with
// lambda, the least lambda with (total loss + bound) / (n + 1) <= alpha keeps the expected loss on
// a new row at or below alpha.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// Adds rows of losses, one column for each lambda in increasing order, to `totals`. With
// clusters, `shares` are the rows' clusterShares, and n below counts clusters.
void addLosses(Matrix<const double> losses, double bound, Output totals, Values shares = {});

// The first column whose risk is controlled, or the number of columns if none is. With n = 9,
// bound 1 and totals 3, 1, 0, it is 1 at alpha 0.2.
std::size_t firstControlled(Values totals, double n, double bound, double alpha);

// False-negative control. A row's loss is the share of its true labels that the set leaves out, and
// rows without one do not count. Give each true label the score -probability and the weight
// 1 / (true labels in its row): the rule above is then weighted calibration with test weight 1.
// `rows` receives the row of each score. Returns the number of rows that have a true label.
std::size_t trueLabelScores(Matrix<const double> probabilities, Matrix<const double> truth,
                            std::vector<double>& scores, std::vector<double>& weights,
                            std::vector<std::int32_t>& rows);

// Divides those weights again, so that each cluster's rows with a true label weigh 1 together.
// `cells` and `clusters` are of all rows.
void shareAmongClusters(Indices rows, Indices cells, Indices clusters, Output weights);

// Keeps the labels whose score is at most their row's threshold. Writes them as simd::MemberWriter
// does, and returns the number of members. Here and above, probabilities are rounded to floats, so
// that a tie survives a change of precision between calibration and prediction.
std::size_t multiLabelSets(Matrix<const double> probabilities, PerRow thresholds, Flags bits,
                           std::span<float> keys);

// Each row's loss, or NaN without a true label. `bits` are as simd::MemberWriter writes them.
void falseNegativeRates(std::span<const std::uint8_t> bits, Matrix<const double> truth,
                        Output rates);

}  // namespace coverset
