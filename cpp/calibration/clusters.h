// Rows that come in clusters: a patient's visits, a customer's orders. Clusters are exchangeable
// where rows are not, so each cluster counts as one calibration point, shared among its rows, and a
// row of a new cluster is covered (Lee, Barber and Willett 2023).
//
// `clusters` has a code for each row, from 0 and below the number of rows. If it is empty, every
// row is a cluster. With `cells`, a cluster counts once in each cell that it has rows in.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// What one cluster weighs. Its rows get whole shares of this, so their sums are exact, and it has
// many factors, so the shares are equal for most sizes.
inline constexpr double kClusterWeight = 72072000;

std::size_t clusterCount(std::size_t rows, Indices clusters);

// Each row's part of kClusterWeight. Clusters 0, 0, 1 give a half, a half and all of it.
std::vector<double> clusterShares(Indices cells, Indices clusters);

// One row of each cluster, drawn without a look at any score. These rows are exchangeable.
std::vector<std::int32_t> oneRowOfEach(Indices cells, Indices clusters);

// The same clusters, numbered from 0 in the order of these rows. Empty if `clusters` is.
std::vector<std::int32_t> clustersOfRows(Indices clusters, Indices rows);

// 0, 1, ..., count - 1 in an order that depends on `seed` alone.
std::vector<std::int32_t> shuffledRows(std::size_t count, std::uint64_t seed);

// Both parts are in random order.
struct Holdout {
  std::vector<std::int32_t> kept;
  std::vector<std::int32_t> heldOut;
};

// Holds out `count` clusters, drawn with equal chances.
Holdout holdOutClusters(std::size_t rows, Indices clusters, std::size_t count, std::uint64_t seed);

// Each row's fold. Clusters are dealt to the folds in turn, in random order.
std::vector<std::int32_t> dealFolds(std::size_t rows, Indices clusters, std::size_t folds,
                                    std::uint64_t seed);

// Refuses a cluster that has rows in two folds: its own rows would have trained its model.
void requireWholeClusters(Indices folds, Indices clusters);

}  // namespace coverset
