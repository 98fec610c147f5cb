#include "coverset/anomalies/anomaly_detector.h"

#include "coverset/anomalies/training_split.h"
#include "coverset/base/error.h"
#include "coverset/base/pick.h"
#include "coverset/risk/false_discovery.h"

namespace coverset {
namespace {

// Rows are picked and scored in runs of about this many values, which stay in the cache.
constexpr std::size_t kRunValues = 1 << 14;

Array<double> scoresOfRows(const FeatureScore& score, Matrix<const double> features, Indices rows) {
  Array<double> scores(rows.size());
  const std::size_t run = std::max<std::size_t>(kRunValues / features.columns, 8);
  for (std::size_t first = 0; first < rows.size(); first += run) {
    const Indices some = rows.subspan(first, std::min(run, rows.size() - first));
    const Array<double> picked = pickRows(features.flat(), some, features.columns);
    score.score({picked.data(), some.size(), features.columns},
                Output(scores).subspan(first, some.size()));
  }
  return scores;
}

[[noreturn]] void refuseFeatures() {
  refuseAs("invalid-input", "features", "is given, but calibration did not have it");
}

}  // namespace

AnomalyDetector AnomalyDetector::calibrate(Values scores, Level level,
                                           const Conditions& conditions) {
  AnomalyDetector detector;
  detector.calibrateOn(Array<double>(scores), conditions, level);
  return detector;
}

AnomalyDetector AnomalyDetector::calibrate(Matrix<const double> features, Level level,
                                           const AnomalySettings& settings,
                                           const Conditions& conditions) {
  const Strata strata(features.rows, conditions, {});
  if (features.rows < 4) {
    refuse("features", "must have at least 4 rows, as half of them fit the score", features.rows);
  }
  // Checked while their row numbers are still the caller's.
  requireFinite("features", features);
  requireWeights(conditions.weights);
  const auto [training, heldOut] = halveForTraining(features, conditions.clusters, settings.seed);
  if (training.size() < 2) {
    refuse("clusters", "must leave at least 2 rows to fit the score", training.size());
  }
  FeatureScore fitted = FeatureScore::fit(pickRows(features.flat(), training, features.columns),
                                          features.columns, settings, "features");
  Calibration::Scores sides(1);
  sides[0] = scoresOfRows(fitted, features, heldOut);
  AnomalyDetector detector;
  detector.calibrateOn(Calibration(std::move(sides), strata.subset(heldOut), level));
  detector.score_ = std::move(fitted);
  return detector;
}

AnomalyDetector AnomalyDetector::calibrate(FeatureScore fitted, Matrix<const double> features,
                                           Level level, const Conditions& conditions) {
  Array<double> scores(features.rows);
  fitted.score(features, scores);
  AnomalyDetector detector;
  detector.calibrateOn(std::move(scores), conditions, level);
  detector.score_ = std::move(fitted);
  return detector;
}

std::vector<double> AnomalyDetector::score(Matrix<const double> features) const {
  if (!score_) refuseFeatures();
  std::vector<double> scores(features.rows);
  score_->score(features, scores);
  return scores;
}

FeatureScore AnomalyDetector::takeScore() {
  if (!score_) refuseFeatures();
  FeatureScore taken = std::move(*score_);
  score_.reset();
  return taken;
}

std::vector<double> AnomalyDetector::pValues(Values scores, const Query& query) const {
  std::vector<double> values(scores.size());
  calibration().pValues(query, {scores.data(), scores.size(), 1},
                        {values.data(), values.size(), 1});
  return values;
}

std::vector<std::uint8_t> AnomalyDetector::detect(Values scores, const Query& query) const {
  std::vector<std::uint8_t> flags(scores.size());
  detectInto(scores, query, flags);
  return flags;
}

void AnomalyDetector::detectInto(Values scores, const Query& query, Flags flags) const {
  requireLength("the flags", flags.size(), scores.size());
  flagAbove(scores, calibration().thresholds(query, scores.size()), flags);
}

void AnomalyDetector::requireDiscoverable() const {
  if (calibration().level().delta > 0) {
    refuseAs("invalid-option", "fdr", "cannot be used with delta: its promise does not cover them");
  }
  if (calibration().strata().basisColumns() > 0) {
    refuseAs("invalid-option", "fdr",
             "cannot be used with a basis: its promise does not cover one");
  }
  if (calibration().strata().weighted()) {
    refuseAs("invalid-option", "fdr",
             "cannot be used with weights: its promise does not cover them");
  }
}

std::vector<std::uint8_t> AnomalyDetector::discover(Values scores, double fdr,
                                                    const Query& query) const {
  if (query.alpha) {
    refuseAs("invalid-option", "fdr", "cannot be used with alpha: give one or the other");
  }
  std::vector<std::uint8_t> flags(scores.size());
  discoverInto(pValues(scores, query), fdr, flags);
  return flags;
}

void AnomalyDetector::discoverInto(Values pValues, double fdr, Flags flags) const {
  requireDiscoverable();
  requireLength("the flags", flags.size(), pValues.size());
  flagAtMost(pValues, falseDiscoveryCutoff(pValues, fdr), flags);
}

void AnomalyDetector::state(Archive& archive) {
  // The score's fields lie beside the calibration, not in an object of their own.
  if (archive.has("score", takesFeatures())) (score_ ? *score_ : score_.emplace()).state(archive);
  calibrationState(archive);
}

}  // namespace coverset
