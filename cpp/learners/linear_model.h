#pragma once

#include "coverset/learners/table.h"

namespace coverset {

// The number of products of 1 to `degree` of the columns, which can be vast.
double polynomialTermCount(std::size_t columns, std::uint32_t degree);

// Those products, in scikit-learn's order: (a, b) at degree 2 gives a, b, aa, ab, bb.
Table polynomialTerms(const Table& features, std::uint32_t degree);

// The same with a row for each term. Long rows keep the vector kernels busy when terms are few.
// Refuses terms that would not fit in memory.
Table termRows(const Table& features, std::uint32_t degree);

// Adds the intercept's row of ones.
void addOnes(Table& terms);

// intercepts + coefficients * terms(x), with one row of coefficients for each output.
struct LinearModel {
  std::uint32_t degree = 1;
  Table coefficients;
  Column intercepts;

  // One output's model, from coefficients that were fitted to centered terms.
  void addOutput(Values slopes, Values termMeans, double atMeans);

  bool empty() const { return intercepts.empty(); }
  Table predict(const Table& features) const;
  void state(Archive& archive);
};

}  // namespace coverset
