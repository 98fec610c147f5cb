#include "coverset/regression/cross_conformal.h"

#include <numeric>

#include "coverset/base/error.h"
#include "coverset/calibration/clusters.h"

namespace coverset {

CrossConformal CrossConformal::calibrate(const OutOfFold& rows, Values y, double alpha,
                                         Range range) {
  Array<double> residuals(rows.predictions.size());
  score(rows.predictions, y, range, residuals);
  return ofResiduals(std::move(residuals), rows.folds, rows.clusters, alpha, range);
}

void CrossConformal::score(Values predictions, Values y, Range range, Output residuals) {
  requireRange(range);
  requireLength("y", y.size(), predictions.size());
  requireLength("the scores", residuals.size(), y.size());
  bandScores(Bands::around(predictions), y, Side::kBoth, range, residuals);
}

CrossConformal CrossConformal::ofResiduals(Array<double> residuals, Indices folds, Indices clusters,
                                           double alpha, Range range) {
  CrossConformal method;
  method.alpha_ = alpha;
  method.range_ = range;
  method.residuals_ = std::move(residuals);
  if (given(clusters)) method.clusters_.emplace(clusters);
  if (given(folds) || given(clusters)) {
    method.foldOfRow_ = Array<std::int32_t>(given(folds) ? folds : clusters);
  } else {
    method.foldOfRow_ = Array<std::int32_t>(method.residuals_.size());
    std::iota(method.foldOfRow_.begin(), method.foldOfRow_.end(), 0);
  }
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
  requireLength("folds", foldOfRow_.size(), rows);
  requireIndices("folds", foldOfRow_, rows);
  requireWholeClusters(foldOfRow_, clusters);

  std::int32_t lastFold = 0;
  for (const std::int32_t fold : foldOfRow_) lastFold = std::max(lastFold, fold);
  starts_ = std::vector<std::int32_t>(lastFold + 2);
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

void CrossConformal::predictInto(Matrix<const double> predictions, double alpha,
                                 const IntervalsOut& out) const {
  if (predictions.rows > 0 && predictions.columns != folds()) {
    refuseAs("shape-mismatch", "predictions", "must have a column for each fold",
             predictions.columns);
  }
  out.requireRows(predictions.rows);
  crossConformalIntervals({sorted_, starts_, tailWeights_, unit_}, predictions, alpha, range_, out);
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
