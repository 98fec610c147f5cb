#pragma once

#include "coverset/learners/table.h"

// The little algebra that the linear models need, so that its kernels are compiled once.
namespace coverset {

double dot(Values a, Values b);

// to += factor * values
void addScaled(Output to, double factor, Values values);

// X v
Column times(const Table& x, Values v);

// Writes intercept + X v to a column of `out`.
void writeAffine(Matrix<const double> x, Values v, double intercept, Matrix<double> out,
                 std::size_t column);

// X' v
Column transposeTimes(const Table& x, Values v);

// The lower triangle of X X'.
Table gram(const Table& x);

// The lower triangle of Z' Z, where Z is the columns of X and then y, each less its mean.
Table scatter(Matrix<const double> x, Values y, Column& means);

// Subtracts each row's mean, and returns the means.
Column centerRows(Table& x);

// Factors A = gram + penalty I. A column that repeats earlier ones is left out of solutions.
// `gram` may have more columns than rows, which are passed over.
class Cholesky {
 public:
  Cholesky(Table gram, double penalty);

  // A^-1 b
  Column solve(Values b) const;

 private:
  Table lower_;
};

}  // namespace coverset
