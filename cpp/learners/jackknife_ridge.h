// Jackknife+ for ridge (Barber et al. 2021), for tables too small to hold rows out. Every
// leave-one-out model comes in closed form from a single fit, and the intervals are those of
// regression/cross_conformal.h. With a constant feature and y = 0, 3, 6, the models predict 4.5, 3
// and 1.5, so alpha 0.25 gives [-3, 9].
#pragma once

#include "coverset/learners/cross_model.h"
#include "coverset/learners/feature_encoder.h"
#include "coverset/learners/linear_model.h"
#include "coverset/learners/training_rows.h"

namespace coverset {

struct JackknifeOptions {
  double alpha = 0.1;
  Range range = {};
  std::uint32_t degree = 1;
};

class JackknifeRidge final : public CrossModel {
 public:
  static constexpr const char* kKind = "JackknifeRidge";

  // On complete numeric features as they are. Every row is left out in turn.
  static JackknifeRidge fit(const Table& features, Values y, double penalty,
                            const JackknifeOptions& options = {});

  // The last rows choose the encoding and the penalty. They stay in every model and give no
  // residual, because a row must not shape the model that omits it. Clusters need CvPlus.
  static JackknifeRidge tune(const TrainingRows& rows, const JackknifeOptions& options = {});

  [[nodiscard]] double alpha() const override { return alpha_; }
  [[nodiscard]] Column residuals() const override;
  [[nodiscard]] std::size_t points() const override { return residuals_.size(); }
  // The predictions of the model that has every row.
  [[nodiscard]] Column centers(const Table& raw) const override;
  void predictInto(const Table& raw, double alpha, const IntervalsOut& out) const override;
  void state(Archive& archive) override;

 private:
  void solve(const Table& x, Values y, double penalty, std::size_t leftOut,
             const JackknifeOptions& options);

  double alpha_ = 0.1;
  Range range_;
  FeatureEncoder encoder_;
  TargetScale unit_;
  LinearModel model_;
  // A row for each coefficient and one for the intercept; a column for each left-out row.
  Table changes_;
  Column residuals_;
};

}  // namespace coverset
