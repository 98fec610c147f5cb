// A regression model for a raw table, chosen and fitted on training rows alone. Calibrate what it
// predicts on other rows.
#pragma once

#include "coverset/learners/band_rule.h"
#include "coverset/learners/feature_encoder.h"
#include "coverset/learners/linear_model.h"

namespace coverset {

class TableRegressor;

struct RegressorOptions {
  // kOneForest is the forest of the targets alone, for Use::kDensity.
  enum class Model { kAuto, kForest, kRidge, kLinearQuantile, kOneForest };
  // What calibration will need of the model.
  enum class Use { kAnyBand, kCenter, kSpread, kQuantileBand, kDensity };

  Model model = Model::kAuto;
  Use use = Use::kAnyBand;
  double alpha = 0.1;
  std::uint64_t seed = 0;
  // For these three, 0 leaves the choice to the fit.
  std::uint32_t degree = 0;
  std::size_t trees = 0;
  std::size_t leafSize = 0;
  // A code for each row, or empty. Bags keep a cluster whole.
  Indices clusters = {};
  // As in Supervision.
  std::int32_t frozenColumn = -1;
  // A model whose kind of center, unit and band to take over, so that the two give like scores.
  const TableRegressor* like = nullptr;
};

// The center is ridge or a forest, and a second forest may correct it. A third describes its
// errors.
class TableRegressor {
 public:
  enum class Predict {
    // The center, then the lower end, upper end and scale of the band.
    kBands,
    // The means, then the standard deviations, of Smoothing::kComponents equally weighted normals.
    kMixtures,
    // The mass between each pair of the edges in `arguments`.
    kBinMasses,
    // The quantile at each of the levels in `arguments`.
    kQuantiles,
  };

  struct Choice {
    // 0 when the center starts from a forest.
    std::uint32_t degree;
    bool corrected;
    std::uint32_t shape;
  };

  // `raw` and `categories` are as FeatureEncoder takes them.
  static TableRegressor fit(const Table& raw, Indices categories, Values y,
                            RegressorOptions options, Progress progress = {});

  // All but kBands need a model that was fitted for Use::kDensity.
  Table predict(const Table& raw, Predict what, Values arguments = {}) const;
  Choice choice() const {
    return {linear_.empty() ? 0 : linear_.degree, !correction_.empty(), bandRule_.shape};
  }
  void state(Archive& archive);

 private:
  // Returns each row's center as predicted without that row.
  Column fitCenter(const Table& x, Values y, const RegressorOptions& options, Progress progress);
  void fitOneForest(const Table& x, Values y, const RegressorOptions& options, Progress progress);
  void fitDensity(const Table& features, Values y, Values errors, Forecast& sample,
                  const RegressorOptions& options, Progress progress);
  void fitRule(const Table& x, Values y, Column centers, const RegressorOptions& options,
               Progress progress);
  Table errorFeatures(const Table& x, const Forecast& forecast) const;
  Forecast forecast(const Table& x, bool withDistributions) const;
  void writeBands(const Table& x, Matrix<double> out) const;
  void writeDistributions(const Table& x, Predict what, Values arguments, Matrix<double> out) const;

  FeatureEncoder encoder_;
  TargetScale unit_;
  // Ridge; or a linear quantile model of the median, the lower end and the upper end.
  LinearModel linear_;
  Forest targets_;
  Forest correction_;
  Forest errors_;
  // 1 if the center and its spread are features of the errors' forest.
  std::uint32_t describesRows_ = 0;
  BandRule bandRule_;
  DensityRule densityRule_;
};

}  // namespace coverset
