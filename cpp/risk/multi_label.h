// Scores, sets and losses for rows that may have several true labels. `truth` is 0 or 1.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// Gives each true label the score -probability and the weight 1 / (true labels in its row). `rows`
// receives the row of each score. Returns the number of rows that have a true label.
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

// The share of each row's true labels that its set leaves out, or NaN without any. `bits` are as
// simd::MemberWriter writes them.
void falseNegativeRates(std::span<const std::uint8_t> bits, Matrix<const double> truth,
                        Output rates);

}  // namespace coverset
