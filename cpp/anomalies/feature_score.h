// The built-in anomaly scores: how far a row of features is from the training rows.
#pragma once

#include "coverset/anomalies/nearest_neighbour.h"
#include "coverset/base/archive.h"

namespace coverset {

// See learners/mahalanobis.h and nearest_neighbour.h.
enum class FeatureDistance { kMahalanobis, kKnn };
Names namesOf(FeatureDistance);

struct AnomalySettings {
  FeatureDistance score = FeatureDistance::kMahalanobis;
  // How many nearest rows kKnn averages over. 0 stands for 10, or all if there are fewer.
  std::size_t neighbors = 0;
  // Decides which half of the rows fits the score, when no training rows are given.
  std::uint64_t seed = 0;
};

class FeatureScore : public Saveable {
 public:
  FeatureScore() = default;

  // `field` is what a refusal calls the training rows.
  static FeatureScore fit(Array<double> training, std::size_t columns,
                          const AnomalySettings& settings = {}, const char* field = "training");
  static FeatureScore fit(Matrix<const double> training, const AnomalySettings& settings = {}) {
    return fit(Array<double>(training.flat()), training.columns, settings);
  }

  [[nodiscard]] FeatureDistance distance() const { return distance_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }

  void score(Matrix<const double> features, Output scores) const;

  // Frees the training rows, which only a save needs. It must not be saved afterwards.
  void dropTrainingRows() { known_ = {}; }

  void state(Archive& archive) override;

 private:
  void factorCovariance();
  void indexKnownRows();

  FeatureDistance distance_ = FeatureDistance::kMahalanobis;
  std::size_t columns_ = 0;

  Array<double> mean_;
  Array<double> covariance_;
  Array<double> factor_;

  Array<double> known_;
  std::size_t neighbors_ = 0;
  std::optional<NearestNeighbours> nearest_;
};

}  // namespace coverset
