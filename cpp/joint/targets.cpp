#include "coverset/joint/targets.h"

#include "coverset/base/error.h"
#include "coverset/learners/mahalanobis.h"

namespace coverset {

void requireTargetCount(std::size_t targets) {
  if (targets < 1 || targets > kMostTargets) {
    refuse("targets", "must number from 1 to 1000", targets);
  }
}

void requireMatrix(const char* field, Matrix<const double> matrix, std::size_t rows,
                   std::size_t columns) {
  requireLength(field, matrix.rows, rows);
  if (rows > 0 && matrix.columns != columns) {
    refuseAs("shape-mismatch", field, "must have columns that match the targets", matrix.columns);
  }
}

void requireJointRows(Matrix<const double> predictions, Matrix<const double> y) {
  requireMatrix("y", y, predictions.rows, predictions.columns);
  requireFinite("predictions", predictions);
  requireFinite("y", y);
}

Array<double> covarianceFactor(Values covariance, std::size_t targets) {
  requireTargetCount(targets);
  const std::size_t size = targets * targets;
  requireLength("covariance", covariance.size(), size);
  Array<double> factor(size);
  factorCovariances("covariance", {covariance.data(), 1, size}, targets, {factor.data(), 1, size});
  return factor;
}

void targetsState(Archive& archive, std::size_t& targets) {
  archive.count("targets", targets, kMostTargets);
  archive.require(targets > 0, "targets");
}

}  // namespace coverset
