// A regression model for a raw table, chosen and fitted on training rows alone. Calibrate what it
// predicts on other rows:
//
//   auto model = TableRegressor::fit({raw, categories, y}, StackLearner());
//   auto method = BandMethod::calibrate(model.bands(heldOut).view(), heldOutY);
//   Intervals intervals = method.predict(model.bands(fresh).view());
#pragma once

#include "coverset/learners/feature_encoder.h"
#include "coverset/learners/regression_learner.h"
#include "coverset/sets/band.h"

namespace coverset {

struct PredictedBands {
  Column centers;
  Column lower;
  Column upper;
  Column scales;

  [[nodiscard]] Bands view() const { return {lower, upper, scales}; }
};

class TableRegressor final : public PackedModel {
 public:
  static constexpr const char* kKind = "TableRegressor";

  static TableRegressor fit(const TrainingRows& rows, const RegressionLearner& learner,
                            Progress progress = {});

  [[nodiscard]] RegressorChoice choice() const { return learned().choice(); }
  [[nodiscard]] PredictedBands bands(const Table& raw) const;

  // These three need a model that has densities.
  // The means, then the standard deviations, of Smoothing::kComponents equally weighted normals.
  [[nodiscard]] Table mixtures(const Table& raw) const;
  // The mixture's mass between each pair of the increasing edges.
  [[nodiscard]] Table binMasses(const Table& raw, Values edges) const;
  // The quantile at each of the increasing levels.
  [[nodiscard]] Table quantiles(const Table& raw, Values levels) const;

  void parts(Archive& archive) override;

 private:
  struct RowDensity;
  using RowWriter = void (*)(const RowDensity& density, Values arguments, Output row);

  [[nodiscard]] LearnedRegression& learned() const;
  Table mapDensities(const Table& raw, std::size_t width, Values arguments, RowWriter write) const;

  FeatureEncoder encoder_;
  std::unique_ptr<LearnedRegression> learned_;
};

}  // namespace coverset
