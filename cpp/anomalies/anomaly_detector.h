// Flags rows that are unlike known normal ones, at a known rate of false alarms. A row's p-value is
// (1 + #{calibration scores >= its own}) / (n + 1), and it is flagged when that is at most alpha.
// After scores of 1, 2, ..., 9, the score 9 has the p-value 0.2, and 9.5 has 0.1.
//
//   auto detector = AnomalyDetector::calibrate(normalRows, {0.02});
//   auto flags = detector.detect(detector.score(newRows));
#pragma once

#include "coverset/anomalies/feature_score.h"
#include "coverset/calibration/calibrated.h"

namespace coverset {

class AnomalyDetector : public Calibrated {
 public:
  static constexpr const char* kKind = "AnomalyDetector";

  AnomalyDetector() = default;

  // On the caller's own scores of normal rows. Higher is stranger.
  static AnomalyDetector calibrate(Values scores, Level level = {},
                                   const Conditions& conditions = {});
  // Fits a built-in score on a random half of the rows, and calibrates on the others.
  static AnomalyDetector calibrate(Matrix<const double> features, Level level = {},
                                   const AnomalySettings& settings = {},
                                   const Conditions& conditions = {});
  // With a score that was fitted on other rows.
  static AnomalyDetector calibrate(FeatureScore fitted, Matrix<const double> features,
                                   Level level = {}, const Conditions& conditions = {});

  [[nodiscard]] bool takesFeatures() const { return score_.has_value(); }
  // The built-in score of each row, which the calls below take.
  [[nodiscard]] std::vector<double> score(Matrix<const double> features) const;
  // Gives up the built-in score, and leaves a detector of its values.
  FeatureScore takeScore();

  [[nodiscard]] std::vector<double> pValues(Values scores, const Query& query = {}) const;

  // 1 for each row that is flagged.
  [[nodiscard]] std::vector<std::uint8_t> detect(Values scores, const Query& query = {}) const;
  void detectInto(Values scores, const Query& query, Flags flags) const;

  // Flags such that, on average, at most the share `fdr` of them are false.
  [[nodiscard]] std::vector<std::uint8_t> discover(Values scores, double fdr,
                                                   const Query& query = {}) const;
  // The same from the p-values of all rows.
  void discoverInto(Values pValues, double fdr, Flags flags) const;
  // Refuses a calibration that the promise of `discover` does not cover.
  void requireDiscoverable() const;

  void state(Archive& archive) override;

 private:
  std::optional<FeatureScore> score_;
};

}  // namespace coverset
