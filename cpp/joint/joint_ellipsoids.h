// Ellipsoids that hold all of several targets at once. Use them when the targets' errors are
// correlated. The score is the Mahalanobis distance sqrt(e' S^-1 e) of the error e. With
// S = diag(4, 1), the error (6, 4) scores 5.
#pragma once

#include "coverset/calibration/calibrated.h"
#include "coverset/joint/ellipsoids.h"
#include "coverset/joint/targets.h"

namespace coverset {

struct EllipsoidRows {
  // A column for each target.
  Matrix<const double> predictions;
  // The model's own covariance for each row, in targets * targets columns. Give them in both calls
  // or in neither.
  Matrix<const double> covariances = {};
};

class JointEllipsoids : public Calibrated {
 public:
  static constexpr const char* kKind = "JointEllipsoids";

  // Without a covariance, each row brings its own.
  explicit JointEllipsoids(std::size_t targets = 1, Values covariance = {});

  // Calibrates on rows that the model was not trained on.
  static JointEllipsoids calibrate(const EllipsoidRows& rows, Matrix<const double> y,
                                   Level level = {}, const JointOptions& options = {},
                                   const Conditions& conditions = {});

  // The factor that all rows share. Empty if each has its own.
  [[nodiscard]] Values sharedFactor() const { return factor_; }

  [[nodiscard]] Ellipsoids predict(const EllipsoidRows& rows, const Query& query = {}) const;
  // The same into the caller's arrays. The centres are the predictions, and `factors` is written
  // only if each row has its own. One radius will do without groups, weights or a basis.
  void predictInto(const EllipsoidRows& rows, const Query& query, Matrix<double> factors,
                   Output radii) const;

  // The scores of rows whose outcomes are known.
  void score(const EllipsoidRows& rows, Matrix<const double> y, Output scores) const;

  void state(Archive& archive) override;

 private:
  void check(const EllipsoidRows& rows) const;

  std::size_t targets_;
  std::optional<Array<double>> covariance_;
  Array<double> factor_;
};

}  // namespace coverset
