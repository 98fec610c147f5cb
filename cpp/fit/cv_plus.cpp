#include "coverset/fit/cv_plus.h"

#include <numeric>

#include "coverset/base/error.h"
#include "coverset/base/packed.h"
#include "coverset/base/pick.h"
#include "coverset/calibration/clusters.h"

namespace coverset {
namespace {

// The folds' models vote together, so each needs fewer trees than one alone.
constexpr std::size_t kTreesInAll = 300;
constexpr std::size_t kLeastTrees = 30;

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
  if (tuning.trees == 0) tuning.trees = std::max(kLeastTrees, (kTreesInAll + count / 2) / count);
  const StackLearner learner({options.center, RegressorUse::kCenter, options.alpha, tuning});

  CvPlus result;
  result.models_ = std::vector<TableRegressor>(count);
  Column outOfFold(size);
  for (std::size_t fold = 0; fold < count; ++fold) {
    Holdout parts;
    for (std::int32_t row = 0; row < std::int32_t(size); ++row)
      (std::size_t(folds[row]) == fold ? parts.heldOut : parts.kept).push_back(row);
    // Every choice is made again in each fold, so that no row shapes the model that omits it.
    result.models_[fold] = TableRegressor::fit(
        {rows.raw.select(parts.kept), rows.categories, pickRows(rows.y, parts.kept),
         clustersOfRows(rows.clusters, parts.kept), rows.frozenColumn},
        learner, progress.part(double(fold) / double(count), double(fold + 1) / double(count)));
    const Column centers = result.models_[fold].bands(rows.raw.select(parts.heldOut)).centers;
    for (std::size_t i = 0; i < centers.size(); ++i) outOfFold[parts.heldOut[i]] = centers[i];
  }
  RowIndices all(size);
  std::iota(all.begin(), all.end(), 0);
  result.calibration_ = CrossConformal::calibrate(
      {outOfFold, folds, clustersOfRows(rows.clusters, all)}, rows.y, options.alpha, options.range);
  return result;
}

Table CvPlus::predictions(const Table& raw) const {
  Table result(raw.rows, models_.size());
  for (std::size_t fold = 0; fold < models_.size(); ++fold) {
    const Column centers = models_[fold].bands(raw).centers;
    for (std::size_t i = 0; i < raw.rows; ++i) result.at(i, fold) = centers[i];
  }
  return result;
}

Column CvPlus::centers(const Table& raw) const {
  const Table ofFolds = predictions(raw);
  Column means(raw.rows);
  for (std::size_t i = 0; i < raw.rows; ++i) means[i] = meanOf(ofFolds.row(i));
  return means;
}

Column CvPlus::scoredCenters(const Table& raw) const {
  if (models_.empty()) refuseAs("invalid-input", "model", "must be fitted or restored");
  return models_[0].bands(raw).centers;
}

void CvPlus::predictInto(const Table& raw, double alpha, const IntervalsOut& out) const {
  calibration_.predictInto(predictions(raw).view(), alpha, out);
}

void CvPlus::state(Archive& archive) {
  std::vector<std::vector<std::uint8_t>> saved(models_.size());
  for (std::size_t fold = 0; fold < saved.size() && !archive.reads(); ++fold) {
    PackedArchive<std::uint8_t> bytes(saved[fold]);
    models_[fold].parts(bytes);
  }
  archive.field("learners", saved);
  archive.field("calibration", calibration_);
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
