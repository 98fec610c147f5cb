#include "coverset/learners/linear_model.h"

#include <numeric>

#include "coverset/base/error.h"
#include "coverset/learners/linear_algebra.h"

namespace coverset {
namespace {

constexpr double kMaxCells = 5e7;

}  // namespace

double polynomialTermCount(std::size_t columns, std::uint32_t degree) {
  double count = 1;
  for (std::uint32_t k = 1; k <= degree; ++k) count = count * double(columns + k) / k;
  return count - 1;
}

void requireRoomForTerms(Matrix<const double> features, std::uint32_t degree) {
  if (degree < 1 || degree > LinearModel::kMaxDegree)
    refuse("degree", "must be from 1 to 10", degree);
  const double cells = polynomialTermCount(features.columns, degree) * double(features.rows);
  if (cells > kMaxCells) {
    refuse("features",
           "must give a linear model at most 50 million rows times terms (lower degree, or use the "
           "forest)",
           cells);
  }
}

Table termRows(const Table& features, std::uint32_t degree) {
  requireRoomForTerms(features.view(), degree);
  return degree > 1 ? polynomialTerms(features.view(), degree).transposed() : features.transposed();
}

void addOnes(Table& terms) {
  terms.values.resize(terms.values.size() + terms.columns, 1);
  terms.rows += 1;
}

Table polynomialTerms(Matrix<const double> features, std::uint32_t degree) {
  const std::size_t columns = features.columns;
  Table terms(features.rows, std::size_t(polynomialTermCount(columns, degree)));
  // Among the terms of the last degree, those from starts[j] on use no column before j.
  RowIndices starts(columns);
  for (std::size_t i = 0; i < features.rows; ++i) {
    const Output row = terms.row(i);
    std::ranges::copy(features.row(i), row.begin());
    std::iota(starts.begin(), starts.end(), 0U);
    std::size_t next = columns;
    for (std::uint32_t power = 2; power <= degree; ++power) {
      const std::size_t end = next;
      for (std::size_t j = 0; j < columns; ++j) {
        const std::size_t start = starts[j];
        starts[j] = std::uint32_t(next);
        for (std::size_t k = start; k < end; ++k) row[next++] = row[j] * row[k];
      }
    }
  }
  return terms;
}

void requireFitSizes(Matrix<const double> features, Values y, double penalty) {
  if (!(penalty >= 0 && penalty < kInfinity))
    refuseOption("penalty", "must be a finite number, 0 or more", penalty);
  if (features.rows == 0) refuse("features", "must have at least 1 row", 0);
  if (features.columns == 0)
    refuseAs("shape-mismatch", "features", "must have at least 1 column", 0);
  requireLength("y", y.size(), features.rows);
}

void requireNumericFit(Matrix<const double> features, Values y, double penalty) {
  requireFitSizes(features, y, penalty);
  requireFinite("features", features);
  requireFinite("y", y);
}

void LinearModel::addOutput(Values slopes, Values termMeans, double atMeans) {
  coefficients.rows += 1;
  coefficients.columns = slopes.size();
  for (const double slope : slopes) coefficients.values.push_back(slope);
  intercepts.push_back(atMeans - dot(slopes, termMeans));
}

Table LinearModel::predict(const Table& features) const {
  if (polynomialTermCount(features.columns, degree) != double(coefficients.columns)) {
    refuseColumns(features);
  }
  Table result(features.rows, intercepts.size());
  predictInto(features.view(), result.values);
  return result;
}

void LinearModel::predictInto(Matrix<const double> features, Output out) const {
  const Table expanded = degree > 1 ? polynomialTerms(features, degree) : Table();
  const Matrix<const double> terms = degree > 1 ? expanded.view() : features;
  for (std::size_t k = 0; k < outputs(); ++k)
    writeAffine(terms, coefficients.row(k), intercepts[k], {out.data(), terms.rows, outputs()}, k);
}

void LinearModel::state(Archive& archive) {
  archive(degree, coefficients, intercepts);
  archive.require(degree >= 1 && degree <= kMaxDegree && coefficients.rows == intercepts.size());
}

}  // namespace coverset
