#include "coverset/classification/clustered_classifier.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/pick.h"
#include "coverset/calibration/clusters.h"
#include "coverset/classification/class_clusters.h"

namespace coverset {
namespace {

// A cluster should expect this many times the rows that a finite threshold needs, in each group.
constexpr double kSteadyThreshold = 6;

ClassOptions withoutByClass(ClassOptions options) {
  options.byClass = false;
  return options;
}

}  // namespace

ClusteredClassifier::ClusteredClassifier(const ConformalClassifier& byClass,
                                         ClusterOptions clustering)
    : ConformalClassifier(withoutByClass(byClass.options()), byClass.form()),
      clusters_(classCount()) {
  const Calibration& all = byClass.calibration();
  const Values scores = all.scores();
  const Strata& strata = all.strata();
  const std::size_t classes = classCount();
  requireLength("the classes", strata.classes(), classes);
  double share = clustering.calibrationShare;
  if (!(share >= 0 && share < 1)) {
    refuseOption("calibrationShare", "must be 0 or more and below 1", share);
  }
  const Level level = all.level();
  const double points = clusterCount(all.size(), strata.clusters());
  const double groups = std::max<std::size_t>(strata.knownCells() / classes, 1);
  // More clusters fit their classes better and have noisier thresholds. The two balance at the cube
  // root of the expected misses.
  const double most = std::min<double>(
      classes, clustering.mostClusters > 0
                   ? clustering.mostClusters
                   : std::round(std::exp(std::log(points / groups * level.alpha) / 3)));
  if (share == 0) share = std::clamp(2 * std::sqrt(most / classes), 0.2, 0.6);
  const double steady = kSteadyThreshold * pointsNeeded(level) * groups / (share * points);

  // These sizes are known before any score, so the rows that calibrate stay exchangeable.
  const bool divides = most > 1 && steady <= 0.5;
  const Holdout parts =
      holdOutClusters(all.size(), strata.clusters(), std::size_t(divides ? share * points : points),
                      options().score.seed);
  Array<std::int32_t> columns = pickRows(strata.cells(), parts.kept);
  for (std::int32_t& cell : columns) cell %= classes;
  clusters_ = clusterClasses(pickRows(scores, parts.kept), {columns, classes}, level.alpha,
                             {std::size_t(most), steady * columns.size()});

  const Strata held = strata.subset(parts.heldOut);
  columns = Array<std::int32_t>(held.cells());
  Array<std::int32_t> codes(held.cells());
  for (std::size_t row = 0; row < codes.size(); ++row) {
    columns[row] = clusters_[codes[row] % classes];
    codes[row] /= classes;
  }
  Conditions conditions{{}, held.weights(), held.clusters(), held.basis()};
  if (held.groups()) conditions.groups = {Codes(codes), *held.groups()};
  calibrateOn(pickRows(scores, parts.heldOut), conditions, level, {columns, separateClasses()});
}

ClusteredClassifier ClusteredClassifier::calibrate(const ClassRows& rows, Indices y, Level level,
                                                   ClassOptions options,
                                                   const Conditions& conditions,
                                                   ClusterOptions clustering) {
  options.byClass = true;
  return ClusteredClassifier(ConformalClassifier::calibrate(rows, y, level, options, conditions),
                             clustering);
}

std::size_t ClusteredClassifier::separateClasses() const { return std::ranges::max(clusters_) + 1; }

Matrix<const double> ClusteredClassifier::thresholdsOfClasses(Matrix<const double> found,
                                                              Array<double>& room) const {
  if (found.columns == 1) return found;
  room = Array<double>(found.rows * clusters_.size());
  double* next = room.data();
  for (std::size_t row = 0; row < found.rows; ++row) {
    for (const std::int32_t cluster : clusters_) *next++ = found.row(row)[cluster];
  }
  return {room.data(), found.rows, clusters_.size()};
}

void ClusteredClassifier::rankClasses(const Query& query, Matrix<const double> scores,
                                      Matrix<double> out) const {
  requireLength("the p-values", out.flat().size(), scores.flat().size());
  // A calibration ranks one score for each cluster, so classes take turns.
  const std::size_t width = separateClasses();
  std::vector<double> values(2 * scores.rows * width);
  const Matrix<double> asked{values.data(), scores.rows, width};
  const Matrix<double> found{values.data() + values.size() / 2, scores.rows, width};
  std::vector<std::int32_t> next(width);
  for (std::size_t left = scores.columns; left > 0;) {
    for (std::size_t cluster = 0; cluster < width; ++cluster) {
      std::int32_t& k = next[cluster];
      while (std::size_t(k) < scores.columns && std::size_t(clusters_[k]) != cluster) ++k;
      for (std::size_t row = 0; std::size_t(k) < scores.columns && row < scores.rows; ++row)
        asked.row(row)[cluster] = scores.row(row)[k];
    }
    calibration().pValues(query, asked, found);
    for (std::size_t cluster = 0; cluster < width; ++cluster) {
      if (std::size_t(next[cluster]) == scores.columns) continue;
      for (std::size_t row = 0; row < scores.rows; ++row)
        out.data[row * scores.columns + next[cluster]] = found.row(row)[cluster];
      ++next[cluster];
      --left;
    }
  }
}

void ClusteredClassifier::state(Archive& archive) {
  archive.field("classClusters", clusters_);
  archive.require(!clusters_.empty(), "classClusters");
  requireIndices("classClusters", clusters_, clusters_.size());
  ConformalClassifier::state(archive);
  archive.require(clusters_.size() == classCount() && !options().byClass, "classClusters");
}

}  // namespace coverset
