#pragma once

#include "coverset/learners/table.h"

// The little that the linear models need of Eigen, so that its kernels are compiled once.
namespace coverset {

double dot(Values a, Values b);

// to += factor * values
void addScaled(Output to, double factor, Values values);

// X v
Column times(const Table& x, Values v);

// X' v
Column transposeTimes(const Table& x, Values v);

// The lower triangle of X X'.
Table gram(const Table& x);

// Subtracts each row's mean, and returns the means.
Column centerRows(Table& x);

// Factors A = gram + penalty I. A column that repeats earlier ones is left out of solutions.
class Cholesky {
 public:
  Cholesky(Table gram, double penalty);

  // A^-1 b
  Column solve(Values b) const;

 private:
  Table lower_;
};

}  // namespace coverset
