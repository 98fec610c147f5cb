#pragma once

#include "coverset/learners/table.h"

namespace coverset {

// The number of products of 1 to `degree` of the columns, which can be vast.
double polynomialTermCount(std::size_t columns, std::uint32_t degree);

// Refuses a degree out of range, and terms that would not fit in memory.
void requireRoomForTerms(Matrix<const double> features, std::uint32_t degree);

// The products, in scikit-learn's order: (a, b) at degree 2 gives a, b, aa, ab, bb.
Table polynomialTerms(Matrix<const double> features, std::uint32_t degree);

// The same with a row for each term. Long rows keep the vector kernels busy when terms are few.
// Refuses terms that would not fit in memory.
Table termRows(const Table& features, std::uint32_t degree);

// Adds the intercept's row of ones.
void addOnes(Table& terms);

// Refuses a penalty or sizes that a fit on numeric features as they are cannot take.
void requireFitSizes(Matrix<const double> features, Values y, double penalty);
// The same, and values that are not finite.
void requireNumericFit(Matrix<const double> features, Values y, double penalty);

// intercepts + coefficients * terms(x), with one row of coefficients for each output.
struct LinearModel {
  static constexpr std::uint32_t kMaxDegree = 10;

  std::uint32_t degree = 1;
  Table coefficients;
  Column intercepts;

  // One output's model, from coefficients that were fitted to centered terms.
  void addOutput(Values slopes, Values termMeans, double atMeans);

  std::size_t outputs() const { return intercepts.size(); }
  bool empty() const { return intercepts.empty(); }
  Table predict(const Table& features) const;
  // The same for rows that are known to have the right columns.
  void predictInto(Matrix<const double> features, Output out) const;
  void state(Archive& archive);
};

}  // namespace coverset
