#include "coverset/classification/class_clusters.h"

#include <cmath>

#include "coverset/base/order.h"

namespace coverset {
namespace {

// Each class also counts as having this many rows of the usual difficulty.
constexpr double kPriorRows = 2;

}  // namespace

std::vector<std::int32_t> clusterClasses(Values scores, ByClass classes, double alpha,
                                         ClusterSizes sizes) {
  const double rows = scores.size();
  std::vector<double> counts(classes.count);
  double seen = 0;
  for (const std::int32_t column : classes.columns) seen += counts[column]++ == 0;
  const double power = std::min(std::sqrt(rows / std::max(seen, 1.0)), 2 / alpha);

  Array<double> sorted(scores);
  sortValues(sorted);
  Array<double> ranks(scores.size());
  countBelow(sorted, scores, ranks);
  std::vector<double> difficulties(classes.count);
  double usual = 0;
  for (std::size_t row = 0; row < ranks.size(); ++row) {
    const double hardness = std::exp(power * std::log(ranks[row] / rows));
    difficulties[classes.columns[row]] += hardness;
    usual += hardness / rows;
  }
  Range spread{1, 0};
  for (std::size_t k = 0; k < classes.count; ++k) {
    double& own = difficulties[k];
    own = counts[k] == 0 ? kInfinity : (own + kPriorRows * usual) / (counts[k] + kPriorRows);
    if (counts[k] > 0) spread = {std::min(spread.min, own), std::max(spread.max, own)};
  }

  std::vector<std::int32_t> clusters(classes.count);
  std::int32_t cluster = 0;
  double passed = 0;
  double opened = 0;
  double step = 0;
  for (const std::int32_t k : ascendingOrder(difficulties)) {
    // Cuts by rows alone would hide a few very hard classes among many ordinary ones.
    const double place = (passed + counts[k] / 2) / rows +
                         (difficulties[k] - spread.min) / (spread.max - spread.min);
    const double reached = std::floor(place / 2 * sizes.mostClusters);
    // Where all are equally hard, `place` is NaN and there is one cluster.
    if (reached > step && std::min(passed - opened, rows - passed) >= sizes.leastRows) {
      ++cluster;
      opened = passed;
      step = reached;
    }
    clusters[k] = cluster;
    passed += counts[k];
  }
  return clusters;
}

}  // namespace coverset
