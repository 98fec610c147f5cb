#pragma once

#include "coverset/learners/linear_model.h"

namespace coverset {

struct RidgeFit {
  LinearModel model;
  double penalty = 0;
  // y[i] minus the prediction of the model fitted without row i, for the rows asked for.
  Column leftOutResiduals;
  // Row i: how the coefficients, then the intercept, change when row i is left out.
  Table leftOutChanges;
};

// Minimizes |y - intercept - X b|^2 + penalty |b|^2, as scikit-learn's Ridge does. With x = -1, 1,
// y = 0, 4 and penalty 2, the slope is 1 and the intercept 2.
//
// The system solved is the smaller of terms by terms and rows by rows.
class RidgeProblem {
 public:
  RidgeProblem(const Table& features, Values y, std::uint32_t degree);

  // Leaves out each of the first `leftOut` rows in closed form.
  RidgeFit solve(double penalty, std::size_t leftOut = 0, bool keepChanges = false) const;

  // The penalty with the least leave-one-out squared error, for features of order 1.
  RidgeFit tune() const;

 private:
  std::uint32_t degree_;
  // A centered row for each term.
  Table terms_;
  Column termMeans_;
  Column target_;
  double targetMean_;
  bool byRows_;
  Table gram_;
};

}  // namespace coverset
