#include "coverset/diagnostics/reliability.h"

#include <cmath>

#include "coverset/base/binomial.h"
#include "coverset/base/error.h"
#include "coverset/base/probabilities.h"
#include "coverset/diagnostics/bins.h"
#include "coverset/diagnostics/strata.h"

namespace coverset {
namespace {

// Writes each row's probability of the class looked at, and whether that class occurred. Returns
// the sum of the squared errors.
double forecastsOf(const ClassRows& given, Indices y, std::int32_t column, Output predicted,
                   Flags occurred) {
  Array<double> pairs(given.columns() == 1 && given.areLogits() ? 2 * y.size() : 0);
  const Matrix<double> both{pairs.data(), y.size(), 2};
  if (!pairs.empty()) secondOfTwo(given.copied<double>(), true, both);
  Array<double> room;
  const Matrix<const double> rows =
      (pairs.empty() ? given : ClassRows::logits(both).overwritable()).asProbabilities(room);
  if (column < 0 && rows.columns <= 2) column = 1;

  double total = 0;
  for (std::size_t i = 0; i < y.size(); ++i) {
    const double* row = rows.data + i * rows.columns;
    std::int32_t chosen = std::max(column, 0);
    for (std::int32_t k = 0; column < 0 && std::cmp_less(k, rows.columns); ++k) {
      const double error = row[k] - (y[i] == k);
      total += error * error;
      if (row[k] > row[chosen]) chosen = k;
    }
    predicted[i] = rows.columns > 1 ? row[chosen] : chosen == 1 ? row[0] : 1 - row[0];
    occurred[i] = y[i] == chosen;
    if (column >= 0) total += (predicted[i] - occurred[i]) * (predicted[i] - occurred[i]);
  }
  return total;
}

// As `stratify`, for equal parts of [0, 1].
std::vector<double> equalWidths(Values probabilities, std::size_t count,
                                std::span<std::int32_t> bins) {
  std::vector<double> ends(2 * count);
  for (std::size_t i = 0; i < ends.size(); ++i) ends[i] = std::ceil(i / 2.0) / count;
  std::vector<double> cuts(count - 1);
  for (std::size_t i = 0; i < cuts.size(); ++i) cuts[i] = ends[2 * i + 1];
  placeAmongCuts(probabilities, cuts, bins);
  return ends;
}

}  // namespace

Reliability reliability(const ClassRows& rows, Indices y, ReliabilityOptions options) {
  const std::size_t count = rows.rows();
  const std::size_t classes = std::max<std::size_t>(rows.columns(), 2);
  requireLength("y", y.size(), count);
  requireIndices("y", y, classes);
  if (count == 0) refuse("y", "must have at least 1 row", 0);
  if (options.bins < 1) refuseOption("bins", "must be at least 1", 0);
  if (options.column >= 0) requireIndices("label", {&options.column, 1}, classes);
  if (!(options.confidence > 0 && options.confidence < 1)) {
    refuseOption("confidence", "must be above 0 and below 1", options.confidence);
  }

  Array<double> predicted(count);
  Array<std::uint8_t> occurred(count);
  Array<std::int32_t> ofRows(count);
  Reliability result;
  result.brierScore = forecastsOf(rows, y, options.column, predicted, occurred) / count;
  const std::vector<double> ends =
      (options.equalCounts ? stratify : equalWidths)(predicted, options.bins, ofRows);
  result.bins = std::vector<ReliabilityBin>(ends.size() / 2);
  for (std::size_t row = 0; row < count; ++row) {
    ReliabilityBin& bin = result.bins[ofRows[row]];
    ++bin.count;
    bin.predicted += predicted[row];
    bin.observed += occurred[row];
  }
  const double* end = ends.data();
  for (ReliabilityBin& bin : result.bins) {
    bin.range = {end[0], end[1]};
    end += 2;
    if (bin.count == 0) continue;
    result.expectedCalibrationError += std::abs(bin.observed - bin.predicted) / count;
    bin.interval = binomialInterval(bin.observed, bin.count, options.confidence);
    bin.predicted /= bin.count;
    bin.observed /= bin.count;
  }
  std::erase_if(result.bins, [](const ReliabilityBin& bin) { return bin.count == 0; });
  return result;
}

}  // namespace coverset
