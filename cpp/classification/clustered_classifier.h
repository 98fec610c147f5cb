// Label sets for many classes with few rows each (Ding et al. 2023). Some rows, drawn at random,
// gather the classes into clusters of like difficulty. The other rows give each cluster a
// threshold. Coverage is then at least 1 - alpha within each cluster of classes, and so overall,
// and near it for each class.
//
// A column of the calibration, as in Calibrated::threshold, is a cluster.
#pragma once

#include "coverset/classification/classifier.h"

namespace coverset {

// For the first two, 0 leaves the choice to the numbers of rows and classes.
struct ClusterOptions {
  // There are fewer where one would have too few rows for a steady threshold.
  std::size_t mostClusters = 0;
  // The share of rows that set thresholds. With a single cluster, all do.
  double calibrationShare = 0;
};

class ClusteredClassifier final : public ConformalClassifier {
 public:
  static constexpr const char* kKind = "ClusteredClassifier";

  ClusteredClassifier() = default;
  // From a calibration with `byClass`. The score's seed also draws the rows.
  explicit ClusteredClassifier(const ConformalClassifier& byClass, ClusterOptions clustering = {});

  static ClusteredClassifier calibrate(const ClassRows& rows, Indices y, Level level = {},
                                       ClassOptions options = {}, const Conditions& conditions = {},
                                       ClusterOptions clustering = {});

  // The cluster of each class, from 0 for the easiest.
  [[nodiscard]] Indices classClusters() const { return clusters_; }

  void state(Archive& archive) override;

 private:
  [[nodiscard]] std::size_t separateClasses() const override;
  Matrix<const double> thresholdsOfClasses(Matrix<const double> found,
                                           Array<double>& room) const override;
  void rankClasses(const Query& query, Matrix<const double> scores,
                   Matrix<double> out) const override;

  std::vector<std::int32_t> clusters_ = std::vector<std::int32_t>(1);
};

}  // namespace coverset
