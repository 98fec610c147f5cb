// The scale of each of several targets' errors, learnt from the calibration rows themselves.
//
// A new row is measured against the root mean square of every calibration row's error, and a
// calibration row against that of the others. Counting the new row among those others could only
// lower a calibration score, and would treat all n + 1 rows alike, so the promise holds. The
// largest few errors of each target are left out, so that a wild one does not set its scale.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// Finite rows in random order. The first `aside` only shape the sets, and the others get a score.
struct JointSample {
  Matrix<const double> predictions;
  Matrix<const double> y;
  std::size_t aside;
  double alpha;
};

// Each target's scale, and each row's largest scaled error.
void fitBoxes(const JointSample& sample, Output scales, Output scores);

// The covariance, and each row's Mahalanobis distance. Correlations come from the rows set aside.
void fitEllipsoids(const JointSample& sample, Output covariance, Output scores);

}  // namespace coverset
