#include "coverset/base/error.h"
#include "coverset/calibration/clusters.h"
#include "coverset/calibration/threshold.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

double needed(double alpha, double delta) { return pointsNeeded({alpha, delta}); }

void checkScores(Values scores) { requireNumbers("scores", scores); }

void thresholds(Values scores, Indices cells, double alpha, double delta, Output out,
                Indices clusters) {
  cellThresholds(scores, cells, {alpha, delta}, out, clusters);
}

using Rows = std::vector<std::int32_t>;

void shares(Indices clusters, std::vector<double>& out) { out = clusterShares({}, clusters); }

void oneOfEach(Indices cells, Indices clusters, Rows& out) { out = oneRowOfEach(cells, clusters); }

void ofRows(Indices clusters, Indices rows, Rows& out) { out = clustersOfRows(clusters, rows); }

void holdOut(std::size_t rows, Indices clusters, std::size_t count, std::int64_t seed, Rows& kept,
             Rows& heldOut) {
  Holdout parts = holdOutClusters(rows, clusters, count, seed);
  kept = std::move(parts.kept);
  heldOut = std::move(parts.heldOut);
}

void folds(std::size_t rows, Indices clusters, std::size_t count, std::int64_t seed, Rows& out) {
  out = dealFolds(rows, clusters, count, seed);
}

void weighted(Values sorted, Indices starts, Values tailWeights, double unit, double alpha,
              Indices groups, Values weights, Matrix<double> out) {
  weightedThresholds({sorted, starts, tailWeights, unit}, alpha, groups, weights, out);
}

void rankedPValues(Values sorted, Indices starts, Values tailWeights, double unit,
                   Matrix<const double> scores, bool byColumn, Indices groups, Values weights,
                   Matrix<double> out) {
  pValues({sorted, starts, tailWeights, unit}, scores, byColumn, groups, weights, out);
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_calibration) {
  expose<&needed>("pointsNeeded");
  expose<&checkScores>("checkScores");
  expose<&requireWeights>("checkWeights");
  expose<&countCells>("countCells");
  expose<&thresholds>("cellThresholds");
  expose<&clusterCount>("clusterCount");
  expose<&shares>("clusterShares");
  expose<&oneOfEach>("oneRowOfEach");
  expose<&ofRows>("clustersOfRows");
  expose<&holdOut>("holdOutClusters");
  expose<&folds>("dealFolds");
  expose<&requireWholeClusters>("checkWholeClusters");
  expose<&gatherRows>("gatherRows");
  expose<&rankScores>("rankScores");
  expose<&weighted>("weightedThresholds");
  expose<&rankedPValues>("pValues");
}

}  // namespace coverset::embind::legacy
