#include "coverset/risk/multi_label.h"

#include <algorithm>

#include "coverset/base/error.h"
#include "coverset/base/simd/members.h"
#include "coverset/base/simd/scan.h"
#include "coverset/calibration/clusters.h"

namespace coverset {
namespace {

void requireLabelProbabilities(Matrix<const double> probabilities) {
  const std::size_t at = simd::firstOutside(probabilities.flat(), 0.0, 1.000001);
  if (at == probabilities.flat().size()) return;
  refuse("probabilities", "must be between 0 and 1 (apply a sigmoid to logits)",
         probabilities.data[at], at / probabilities.columns, at % probabilities.columns);
}

double countTrueLabels(Matrix<const double> truth, std::size_t row) {
  double count = 0;
  for (std::size_t j = 0; j < truth.columns; ++j) {
    const double value = truth.row(row)[j];
    if (value != 0 && value != 1) refuse("y", "must be 0 or 1", value, row, j);
    count += value;
  }
  return count;
}

}  // namespace

std::size_t trueLabelScores(Matrix<const double> probabilities, Matrix<const double> truth,
                            std::vector<double>& scores, std::vector<double>& weights,
                            std::vector<std::int32_t>& rows) {
  requireLabelProbabilities(probabilities);
  std::size_t positiveRows = 0;
  for (std::size_t i = 0; i < truth.rows; ++i) {
    const double count = countTrueLabels(truth, i);
    if (count == 0) continue;
    ++positiveRows;
    for (std::size_t j = 0; j < truth.columns; ++j) {
      if (truth.row(i)[j] == 0) continue;
      scores.push_back(-float(probabilities.row(i)[j]));
      weights.push_back(1 / count);
      rows.push_back(i);
    }
  }
  return positiveRows;
}

void shareAmongClusters(Indices rows, Indices cells, Indices clusters, Output weights) {
  std::vector<std::int32_t> positive(rows.begin(), rows.end());
  positive.erase(std::unique(positive.begin(), positive.end()), positive.end());
  std::vector<std::int32_t> ownCells;
  if (!cells.empty()) {
    for (const std::int32_t row : positive) ownCells.push_back(cells[row]);
  }
  const std::vector<double> shares = clusterShares(ownCells, clustersOfRows(clusters, positive));
  for (std::size_t i = 0, at = 0; i < rows.size(); ++i) {
    at += rows[i] != positive[at] ? 1 : 0;
    weights[i] *= shares[at] / kClusterWeight;
  }
}

std::size_t multiLabelSets(Matrix<const double> probabilities, PerRow thresholds, Flags bits,
                           std::span<float> keys) {
  requireLabelProbabilities(probabilities);
  simd::MemberWriter<float> writer(bits, keys);
  const std::vector<float> rounded(probabilities.flat().begin(), probabilities.flat().end());
  const Matrix<const float> rows{rounded.data(), probabilities.rows, probabilities.columns};
  for (std::size_t i = 0; i < rows.rows; ++i)
    writer.keepAtLeast(rows.row(i), float(-thresholds[i]));
  return writer.finish();
}

void falseNegativeRates(std::span<const std::uint8_t> bits, Matrix<const double> truth,
                        Output rates) {
  for (std::size_t i = 0; i < truth.rows; ++i) {
    double missed = 0;
    for (std::size_t at = i * truth.columns; at < (i + 1) * truth.columns; ++at) {
      missed += ((bits[at / 8] >> (at % 8)) & 1U) == 0 ? truth.data[at] : 0;
    }
    rates[i] = missed / countTrueLabels(truth, i);
  }
}

}  // namespace coverset
