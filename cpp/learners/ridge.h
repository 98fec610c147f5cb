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
  // The features and y are not copied, so they must outlast the problem.
  RidgeProblem(Matrix<const double> features, Values y, std::uint32_t degree);
  RidgeProblem(const Table& features, Values y, std::uint32_t degree)
      : RidgeProblem(features.view(), y, degree) {}

  // Leaves out each of the first `leftOut` rows in closed form.
  RidgeFit solve(double penalty, std::size_t leftOut = 0, bool keepChanges = false) const;

  // The penalty with the least leave-one-out squared error, for features of order 1.
  RidgeFit tune() const;

 private:
  [[nodiscard]] Matrix<const double> terms() const {
    return degree_ > 1 ? products_.view() : features_;
  }

  std::uint32_t degree_;
  Matrix<const double> features_;
  Values y_;
  // The terms, if they are more than the features.
  Table products_;
  Column termMeans_;
  double targetMean_ = 0;
  bool byRows_ = false;
  // If the system is by rows: a centered row for each term.
  Table centered_;
  // The system, without its penalty.
  Table gram_;
  Column right_;
};

}  // namespace coverset
