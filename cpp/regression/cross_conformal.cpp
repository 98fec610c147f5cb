#include "coverset/regression/cross_conformal.h"

#include "coverset/base/error.h"
#include "coverset/calibration/clusters.h"
#include "coverset/calibration/folds.h"

namespace coverset {

CrossConformal CrossConformal::calibrate(const OutOfFold& rows, Values y, double alpha,
                                         Range range) {
  return ofBands(Bands::around(rows.predictions), y, rows.folds, rows.clusters, alpha, range);
}

CrossConformal CrossConformal::ofBands(const Bands& bands, Values y, Indices folds,
                                       Indices clusters, double alpha, Range range) {
  Array<double> residuals(bands.lower.size());
  score(bands, y, range, residuals);
  return ofResiduals(std::move(residuals), folds, clusters, alpha, range);
}

void CrossConformal::score(const Bands& bands, Values y, Range range, Output residuals) {
  requireRange(range);
  requireLength("y", y.size(), bands.lower.size());
  requireLength("upper", bands.upper.size(), y.size());
  if (given(bands.scales)) requireLength("scales", bands.scales.size(), y.size());
  requireLength("the scores", residuals.size(), y.size());
  bandScores(bands, y, Side::kBoth, range, residuals);
}

CrossConformal CrossConformal::ofResiduals(Array<double> residuals, Indices folds, Indices clusters,
                                           double alpha, Range range) {
  CrossConformal method;
  method.alpha_ = alpha;
  method.range_ = range;
  method.residuals_ = std::move(residuals);
  if (given(clusters)) method.clusters_.emplace(clusters);
  method.foldOfRow_ = foldsOrOwn(method.residuals_.size(), folds, clusters);
  method.checkAndRank();
  return method;
}

void CrossConformal::checkAndRank() {
  const std::size_t rows = residuals_.size();
  const Indices clusters = clusters_ ? Indices(*clusters_) : Indices();
  requireLevel({alpha_});
  requireRange(range_);
  requireNumbers("residuals", residuals_);
  if (clusters_) requireLength("clusters", clusters.size(), rows);
  points_ = clusterCount(rows, clusters);
  starts_ = std::vector<std::int32_t>(foldCount(rows, foldOfRow_, clusters) + 1);
  sorted_ = Array<double>(rows);
  tailWeights_ = Array<double>(clusters.size());
  unit_ = rankScores(residuals_, foldOfRow_, {}, sorted_, starts_, tailWeights_, clusters);
}

Intervals CrossConformal::predict(Matrix<const double> predictions,
                                  std::optional<double> alpha) const {
  Intervals intervals(predictions.rows);
  predictInto(predictions, alpha.value_or(alpha_), intervals.out());
  return intervals;
}

void CrossConformal::predictBands(const FoldBands& bands, double alpha,
                                  const IntervalsOut& out) const {
  const auto& [lower, upper, scales] = bands;
  if (lower.rows > 0 && lower.columns != folds()) {
    refuseAs("shape-mismatch", lower.data == upper.data ? "predictions" : "lower",
             "must have a column for each fold", lower.columns);
  }
  requireLength("upper", upper.flat().size(), lower.flat().size());
  requireLength("upper", upper.rows, lower.rows);
  if (scales.rows > 0) {
    requireLength("scales", scales.flat().size(), lower.flat().size());
    requireLength("scales", scales.rows, lower.rows);
  }
  out.requireRows(lower.rows);
  crossConformalIntervals({sorted_, starts_, tailWeights_, unit_}, bands, alpha, range_, out);
}

void CrossConformal::state(Archive& archive) {
  archive.field("alpha", alpha_);
  archive.field("range", range_);
  archive.field("residuals", residuals_);
  archive.field("folds", foldOfRow_);
  archive.field("clusters", clusters_);
  if (archive.reads()) checkAndRank();
}

}  // namespace coverset
