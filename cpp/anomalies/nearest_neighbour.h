// How far a row is from known rows: the mean distance to its k nearest, with each column in units
// of its standard deviation. Unlike the Mahalanobis score, it sees the gap between two clusters.
// Among the rows {0}, {2} (deviation 1), the row {5} scores 3 at k = 1 and 4 at k = 2.
//
// The search is exact, on a k-d tree, and in many dimensions degrades to a scan, which
// distance_screen.h shortens. Distances are taken in single precision, after standardising.
#pragma once

#include <vector>

#include "coverset/anomalies/distance_screen.h"
#include "coverset/base/views.h"

namespace coverset {

class NearestNeighbours {
 public:
  // Needs 1 <= k <= known.rows.
  NearestNeighbours(Matrix<const double> known, std::size_t k);

  void scores(Matrix<const double> rows, Output out) const;

 private:
  static constexpr std::size_t kLeafRows = DistanceScreen::kBlockRows;

  struct Split {
    std::size_t column = 0;
    float value = 0;
  };
  struct Search;

  static std::size_t leavesFor(std::size_t rows);
  [[nodiscard]] float standardised(double value, std::size_t column) const;
  void build(Matrix<const double> known, std::span<std::int32_t> order, std::size_t firstLeaf);
  void measure(Search& state, std::size_t firstRow, std::uint32_t candidates) const;
  void search(Search& state, std::size_t firstLeaf, std::size_t leaves, float gap) const;

  std::size_t k_;
  std::size_t columns_;
  std::vector<double> centres_;
  std::vector<double> deviations_;
  // Entry i divides leaf i - 1 from leaf i, at the node where they part.
  std::vector<Split> splits_;
  // In the leaves' order, four rows at a time, each four a column after a column.
  std::vector<float> rows_;
  DistanceScreen screen_;
};

}  // namespace coverset
