// What the methods over several targets share. A matrix has a column for each target.
#pragma once

#include "coverset/base/archive.h"

namespace coverset {

inline constexpr std::size_t kMostTargets = 1000;

struct JointOptions {
  // The covariance of the errors, from training data, as targets * targets values. Without it, the
  // calibration rows give each target's scale, and some may be set aside to learn the sets' shape.
  Values covariance = {};
  // Chooses the rows that are set aside.
  std::uint64_t seed = 0;
};

void requireTargetCount(std::size_t targets);
// Refuses a matrix of another size.
void requireMatrix(const char* field, Matrix<const double> matrix, std::size_t rows,
                   std::size_t columns);
// Refuses predictions and outcomes that are not finite, or not of one size.
void requireJointRows(Matrix<const double> predictions, Matrix<const double> y);

// The Cholesky factor of one covariance, which is checked on the way.
Array<double> covarianceFactor(Values covariance, std::size_t targets);

// Transfers the field "targets".
void targetsState(Archive& archive, std::size_t& targets);

}  // namespace coverset
