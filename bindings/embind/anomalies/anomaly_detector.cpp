#include "coverset/anomalies/anomaly_detector.h"

#include "calibration/query.h"
#include "coverset/base/error.h"

namespace coverset::embind {
namespace {

FeatureScore fit(Array<double> training, std::size_t columns, AnomalySettings settings) {
  return FeatureScore::fit(std::move(training), columns, settings);
}

AnomalyDetector calibrate(Matrix<const double> features, AnomalySettings settings, Indices groups,
                          std::size_t groupCount, Values weights, Indices clusters,
                          Matrix<const double> basis, double alpha, double delta) {
  return AnomalyDetector::calibrate(
      features, {alpha, delta}, settings,
      {{Codes(groups), Labels(groupCount)}, weights, clusters, basis});
}

void check(Values scores) { requireNumbers("scores", scores); }

}  // namespace

COVERSET_UNIT(anomalies_anomaly_detector) {
  COVERSET_USES(calibration_calibrated);
  exposeEnum<FeatureDistance>("FeatureDistance");
  value_object<AnomalySettings>("AnomalySettings")
      .field("score", &AnomalySettings::score)
      .field("neighbors", &AnomalySettings::neighbors)
      .field("seed", &AnomalySettings::seed);
  Class<FeatureScore, Saveable>("FeatureScore")
      .restorable()
      .factory<&fit>("fit(training, columns, settings)")
      .method<&FeatureScore::distance>("distance")
      .method<&FeatureScore::columns>("columns")
      .method<&FeatureScore::score>("score(features, out)")
      .method<&FeatureScore::dropTrainingRows>("dropTrainingRows");
  Class<AnomalyDetector, Calibrated>("AnomalyDetector")
      .restorable()
      .factory<&calibrate>(
          "calibrate(features, settings, groups, groupCount, weights, clusters, basis, alpha, "
          "delta)")
      .factory<&check>("check(scores)")
      .method<&AnomalyDetector::takesFeatures>("takesFeatures")
      .method<&AnomalyDetector::takeScore>("takeScore")
      .method<&AnomalyDetector::detectInto>("detect(scores, query, flags)")
      .method<&AnomalyDetector::requireDiscoverable>("requireDiscoverable")
      .method<&AnomalyDetector::discoverInto>("discover(pValues, fdr, flags)");
}

}  // namespace coverset::embind
