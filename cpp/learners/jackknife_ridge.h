// Jackknife+ for ridge. Every leave-one-out model comes in closed form from a single fit.
#pragma once

#include "coverset/learners/feature_encoder.h"
#include "coverset/learners/linear_model.h"
#include "coverset/sets/band.h"

namespace coverset {

class JackknifeRidge {
 public:
  // On complete numeric features as they are. Every row is left out in turn.
  static JackknifeRidge fit(const Table& features, Values y, double penalty, std::uint32_t degree);

  // On a raw table in random order. The last rows choose the encoding and the penalty. They stay
  // in every model and give no residual, because a row must not shape the model that omits it.
  static JackknifeRidge tune(const Table& raw, Indices categories, Values y, std::uint32_t degree,
                             std::int32_t frozenColumn = -1);

  // The absolute error of each row that was left out.
  Column residuals() const;
  // The predictions of the model that has every row.
  Column centers(const Table& raw) const;
  void intervals(const Table& raw, double alpha, Range range, const IntervalsOut& out) const;
  void state(Archive& archive);

 private:
  void solve(const Table& x, Values y, double penalty, std::uint32_t degree, std::size_t leftOut);

  FeatureEncoder encoder_;
  TargetScale unit_;
  LinearModel model_;
  // A row for each coefficient and one for the intercept; a column for each left-out row.
  Table changes_;
  Column residuals_;
};

}  // namespace coverset
