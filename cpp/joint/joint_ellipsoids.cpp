#include "coverset/joint/joint_ellipsoids.h"

#include "coverset/base/error.h"
#include "coverset/joint/shape_learning.h"
#include "coverset/learners/finite_source.h"
#include "coverset/learners/mahalanobis.h"

namespace coverset {

JointEllipsoids::JointEllipsoids(std::size_t targets, Values covariance) : targets_(targets) {
  requireTargetCount(targets);
  if (!given(covariance)) return;
  factor_ = covarianceFactor(covariance, targets);
  covariance_.emplace(covariance);
}

JointEllipsoids JointEllipsoids::calibrate(const EllipsoidRows& rows, Matrix<const double> y,
                                           Level level, const JointOptions& options,
                                           const Conditions& conditions) {
  const std::size_t targets = rows.predictions.columns;
  const bool perRow = given(rows.covariances.flat());
  if (!perRow && !given(options.covariance)) {
    return ShapeLearning::run(
        LearntShape::kCovariance, rows.predictions, y, level, options.seed, conditions,
        [&](Values covariance) { return JointEllipsoids(targets, covariance); },
        [&](const JointEllipsoids& method, Output scores) { method.score(rows, y, scores); });
  }
  if (perRow && given(options.covariance)) {
    refuseAs("invalid-option", "covariance", "must be left out when the data has covariances");
  }
  JointEllipsoids method(targets, options.covariance);
  Array<double> scores(y.rows);
  method.score(rows, y, scores);
  method.calibrateOn(std::move(scores), conditions, level);
  return method;
}

void JointEllipsoids::check(const EllipsoidRows& rows) const {
  const std::size_t count = rows.predictions.rows;
  if (count > 0) requireSameUse("covariances", given(rows.covariances.flat()), !covariance_);
  requireMatrix("predictions", rows.predictions, count, targets_);
  if (!covariance_) requireMatrix("covariances", rows.covariances, count, targets_ * targets_);
}

void JointEllipsoids::score(const EllipsoidRows& rows, Matrix<const double> y,
                            Output scores) const {
  check(rows);
  requireMatrix("y", y, rows.predictions.rows, targets_);
  requireLength("the scores", scores.size(), y.rows);
  const std::size_t width = targets_ * targets_;
  Array<double> own(covariance_ ? 0 : y.rows * width);
  if (!covariance_)
    factorCovariances("covariances", rows.covariances, targets_, {own.data(), y.rows, width});
  mahalanobisDistances(y, rows.predictions,
                       {(covariance_ ? factor_ : own).data(), covariance_ ? 1 : y.rows, width},
                       scores);
  requireFiniteSource("predictions", rows.predictions, scores);
  requireFiniteSource("y", y, scores);
}

Ellipsoids JointEllipsoids::predict(const EllipsoidRows& rows, const Query& query) const {
  const std::size_t count = rows.predictions.rows;
  const std::size_t width = targets_ * targets_;
  const Values centres = rows.predictions.flat();
  Ellipsoids sets{targets_,
                  {centres.begin(), centres.end()},
                  {factor_.begin(), factor_.end()},
                  std::vector<double>(count)};
  if (!covariance_) sets.factors.resize(count * width);
  predictInto(rows, query, {sets.factors.data(), sets.factors.size() / width, width}, sets.radii);
  return sets;
}

void JointEllipsoids::predictInto(const EllipsoidRows& rows, const Query& query,
                                  Matrix<double> factors, Output radii) const {
  check(rows);
  requireFinite("predictions", rows.predictions);
  const std::size_t count = rows.predictions.rows;
  if (!covariance_) {
    requireMatrix("the factors", factors, count, targets_ * targets_);
    factorCovariances("covariances", rows.covariances, targets_, factors);
  }
  const RowThresholds thresholds = calibration().thresholds(query, count);
  const Values found = thresholds.matrix().flat();
  if (radii.size() != found.size()) requireLength("the radii", radii.size(), count);
  // A basis can give a row a threshold below every distance.
  for (std::size_t row = 0; row < radii.size(); ++row) {
    radii[row] = std::max(PerRow(found)[row], 0.0);
  }
}

void JointEllipsoids::state(Archive& archive) {
  targetsState(archive, targets_);
  archive.field("covariance", covariance_);
  if (archive.reads()) {
    factor_ = covariance_ ? covarianceFactor(*covariance_, targets_) : Array<double>();
  }
  calibrationState(archive);
}

}  // namespace coverset
