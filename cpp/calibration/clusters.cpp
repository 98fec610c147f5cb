#include "coverset/calibration/clusters.h"

#include <algorithm>
#include <numeric>

#include "coverset/base/error.h"
#include "coverset/base/random.h"

namespace coverset {
namespace {

using Rows = std::vector<std::int32_t>;

// The rows in order of their codes, and otherwise as they were.
Rows sortedByCode(const Rows& rows, Indices codes) {
  if (codes.empty()) return rows;
  Rows next(std::ranges::max(codes) + 2);
  for (const std::int32_t code : codes) ++next[code + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  Rows sorted(rows.size());
  for (const std::int32_t row : rows) sorted[next[codes[row]]++] = row;
  return sorted;
}

// Visits the rows that one cluster has in one cell.
template <class Visit>
void forEachCluster(Indices cells, Indices clusters, Visit visit) {
  requireIndices("clusters", clusters, clusters.size());
  Rows rows(clusters.size());
  std::iota(rows.begin(), rows.end(), 0);
  rows = sortedByCode(sortedByCode(rows, cells), clusters);
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::find_if(first, rows.end(), [&](std::int32_t row) {
      return clusters[row] != clusters[*first] || (!cells.empty() && cells[row] != cells[*first]);
    });
    visit(Indices(first, last));
    first = last;
  }
}

// For each row, where its cluster comes in a random order of clusters.
Rows placesOfClusters(std::size_t rows, Indices clusters, std::uint64_t seed) {
  const Rows order = shuffledRows(clusterCount(rows, clusters), seed);
  Rows places(order.size());
  for (std::size_t at = 0; at < order.size(); ++at) places[order[at]] = std::int32_t(at);
  if (clusters.empty()) return places;
  Rows ofRows(rows);
  for (std::size_t row = 0; row < rows; ++row) ofRows[row] = places[clusters[row]];
  return ofRows;
}

}  // namespace

std::size_t clusterCount(std::size_t rows, Indices clusters) {
  requireIndices("clusters", clusters, rows);
  return clusters.empty() ? rows : std::ranges::max(clusters) + 1;
}

std::vector<double> clusterShares(Indices cells, Indices clusters) {
  std::vector<double> shares(clusters.size());
  forEachCluster(cells, clusters, [&](Indices rows) {
    const auto upTo = [&](std::uint64_t k) {
      return k * std::uint64_t(kClusterWeight) / rows.size();
    };
    for (std::size_t k = 0; k < rows.size(); ++k) shares[rows[k]] = double(upTo(k + 1) - upTo(k));
  });
  return shares;
}

Rows oneRowOfEach(Indices cells, Indices clusters) {
  Rows chosen;
  Random random(clusters.size());
  forEachCluster(cells, clusters,
                 [&](Indices rows) { chosen.push_back(rows[random.below(rows.size())]); });
  return chosen;
}

Rows clustersOfRows(Indices clusters, Indices rows) {
  if (clusters.empty()) return {};
  Rows renamed(clusterCount(clusters.size(), clusters), -1);
  Rows result(rows.size());
  std::int32_t count = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::int32_t& code = renamed[clusters[rows[i]]];
    if (code < 0) code = count++;
    result[i] = code;
  }
  return result;
}

Rows shuffledRows(std::size_t count, std::uint64_t seed) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  Random(seed).shuffle(std::span(rows));
  return rows;
}

Holdout holdOutClusters(std::size_t rows, Indices clusters, std::size_t count, std::uint64_t seed) {
  const Rows places = placesOfClusters(rows, clusters, seed);
  Holdout parts;
  for (const std::int32_t row : shuffledRows(rows, seed)) {
    (std::size_t(places[row]) < count ? parts.heldOut : parts.kept).push_back(row);
  }
  return parts;
}

Rows dealFolds(std::size_t rows, Indices clusters, std::size_t folds, std::uint64_t seed) {
  Rows dealt = placesOfClusters(rows, clusters, seed);
  for (std::int32_t& place : dealt) place %= std::int32_t(folds);
  return dealt;
}

void requireWholeClusters(Indices folds, Indices clusters) {
  forEachCluster({}, clusters, [&](Indices rows) {
    for (const std::int32_t row : rows) {
      if (folds[row] != folds[rows[0]])
        refuse("folds", "must be the same for all rows of a cluster", folds[row], row);
    }
  });
}

}  // namespace coverset
