#include "coverset/fit/cv_plus.h"

#include <numeric>

#include "coverset/base/error.h"
#include "coverset/base/packed.h"
#include "coverset/base/pick.h"
#include "coverset/base/random.h"
#include "coverset/calibration/clusters.h"
#include "coverset/learners/quantile_lines.h"
#include "coverset/learners/rounding.h"

namespace coverset {
namespace {

// What every model says of some rows, with a column for each model.
struct FoldTables {
  FoldTables(const std::vector<TableRegressor>& models, const Table& raw)
      : centers(raw.rows, models.size()), lower(centers), upper(centers), scales(centers) {
    for (std::size_t fold = 0; fold < models.size(); ++fold) {
      const PredictedBands bands = models[fold].bands(raw);
      for (std::size_t i = 0; i < raw.rows; ++i) {
        centers.at(i, fold) = bands.centers[i];
        lower.at(i, fold) = bands.lower[i];
        upper.at(i, fold) = bands.upper[i];
        scales.at(i, fold) = bands.scales[i];
      }
    }
  }

  Table centers;
  Table lower;
  Table upper;
  Table scales;
};

}  // namespace

CvPlus CvPlus::fit(const TrainingRows& rows, const CvPlusOptions& options, Progress progress) {
  if (options.folds < 2 || options.folds > kMaxFolds)
    refuseOption("folds", "must be a whole number from 2 to 100", options.folds);
  requireRange(options.range);
  rows.check();
  const std::size_t size = rows.y.size();
  const std::size_t count = std::min(options.folds, clusterCount(size, rows.clusters));
  const RowIndices folds = dealFolds(size, rows.clusters, count, options.tuning.seed);
  LearnerTuning tuning = options.tuning;
  tuning.folds = count;
  CvPlus result;
  result.banded_ = options.output != FoldOutput::kCenter;
  const RegressorUse use = result.banded_ ? RegressorUse::kQuantileBand : RegressorUse::kCenter;
  const StackLearner stack({options.center, use, options.alpha, tuning});
  const QuantileLinesLearner lines(options.alpha, tuning.degree);
  const RegressionLearner* learner = &stack;
  if (options.output == FoldOutput::kLines) learner = &lines;

  result.models_ = std::vector<TableRegressor>(count);
  Array<double> residuals(size);
  requireWithin("y", rows.y, options.range);
  for (std::size_t fold = 0; fold < count; ++fold) {
    Holdout parts;
    for (std::int32_t row = 0; row < std::int32_t(size); ++row)
      (std::size_t(folds[row]) == fold ? parts.heldOut : parts.kept).push_back(row);
    // Every choice is made again in each fold, so that no row shapes the model that omits it.
    result.models_[fold] = TableRegressor::fit(
        {rows.raw.select(parts.kept), rows.categories, pickRows(rows.y, parts.kept),
         clustersOfRows(rows.clusters, parts.kept), rows.frozenColumn},
        *learner, progress.part(double(fold) / double(count), double(fold + 1) / double(count)));
    Array<double> own(parts.heldOut.size());
    CrossConformal::score(result.models_[fold].bands(rows.raw.select(parts.heldOut)).view(),
                          pickRows(rows.y, parts.heldOut), options.range, own);
    for (std::size_t i = 0; i < own.size(); ++i) residuals[parts.heldOut[i]] = own[i];
  }
  roundUp(residuals);
  result.rounded_ = true;
  RowIndices all(size);
  std::iota(all.begin(), all.end(), 0);
  result.calibration_ =
      CrossConformal::ofResiduals(std::move(residuals), folds, clustersOfRows(rows.clusters, all),
                                  options.alpha, options.range);
  return result;
}

Column CvPlus::centers(const Table& raw) const {
  const FoldTables folds(models_, raw);
  Column means(raw.rows);
  for (std::size_t i = 0; i < raw.rows; ++i) means[i] = meanOf(folds.centers.row(i));
  return means;
}

Column CvPlus::scoreRows(const Table& raw, Values y) const {
  Column scores = exactScores(raw, y);
  if (rounded_) roundUp(scores);
  return scores;
}

Column CvPlus::exactScores(const Table& raw, Values y) const {
  if (models_.empty()) refuseAs("invalid-input", "model", "must be fitted or restored");
  if (!banded_) return distances(y, models_[0].bands(raw).centers);
  // Each model has a band and a unit of its own, so the residuals are a mixture. A hash of the row
  // draws from the same one.
  const FoldTables folds(models_, raw);
  Column scores(raw.rows);
  for (std::size_t i = 0; i < raw.rows; ++i) {
    const std::size_t fold = hashValues(y.subspan(i, 1), hashValues(raw.row(i))) % models_.size();
    scores[i] = std::max(folds.lower.at(i, fold) - y[i], y[i] - folds.upper.at(i, fold)) /
                folds.scales.at(i, fold);
  }
  return scores;
}

void CvPlus::predictInto(const Table& raw, double alpha, const IntervalsOut& out) const {
  const FoldTables folds(models_, raw);
  calibration_.predictBands({folds.lower.view(), folds.upper.view(), folds.scales.view()}, alpha,
                            out);
}

void CvPlus::state(Archive& archive) {
  std::vector<std::vector<std::uint8_t>> saved(models_.size());
  for (std::size_t fold = 0; fold < saved.size() && !archive.reads(); ++fold) {
    PackedArchive<std::uint8_t> bytes(saved[fold]);
    models_[fold].parts(bytes);
  }
  archive.field("learners", saved);
  archive.field("calibration", calibration_);
  archive.optional("banded", banded_, false);
  archive.optional("rounded", rounded_, false);
  if (!archive.reads()) return;
  archive.require(saved.size() == calibration_.folds() && saved.size() <= kMaxFolds, "learners");
  models_ = std::vector<TableRegressor>(saved.size());
  for (std::size_t fold = 0; fold < saved.size(); ++fold) {
    PackedArchive<std::uint8_t> bytes(saved[fold], archive.version());
    models_[fold].parts(bytes);
    bytes.finish();
  }
}

}  // namespace coverset
