// Coverage in overlapping groups at once (Gibbs, Cherian and Candès 2023). Each row has a basis row
// x, to which a constant is added. Coverage is then at least 1 - alpha under every reweighting of
// the rows that is a non-negative combination of the columns, and so in each group that a column
// marks.
//
// A new row's threshold is x . b, where b is the 1 - alpha quantile regression of the scores on the
// basis, with the new row added above them all. Of several optimal b it takes the lowest x . b, and
// with none the threshold is infinite. Scores 1..9 in one group give 9 at alpha 0.1.
//
// A miss means that the new row takes its whole weight in every solution of the dual program, in
// which the rows of any group take alpha of theirs. The program treats all rows alike, so that has
// probability at most alpha. The same holds with weights, and within each cell. Rows of one cluster
// are not alike, so one row stands for each.
#pragma once

#include <memory>

#include "coverset/calibration/strata.h"

namespace coverset {

// One new row, as one cell sees it.
struct BasisRow {
  std::size_t cell;
  const double* values;
  double weight;
};

// Thresholds for one side of scores. It keeps what it works out, so threads must take turns.
class BasisThresholds {
 public:
  // Every call must be given the same strata and scores, or copies of them.
  explicit BasisThresholds(const Strata& strata);
  ~BasisThresholds();

  double threshold(const Strata& strata, Values scores, const BasisRow& row, double alpha);

  // Sets at different levels need not be nested. So this is the lowest level at which the score is
  // outside the set and outside those of all higher levels, among `alpha`, the hundredths, and
  // 0.009, 0.008 and so on. If the basis only marks disjoint groups, it is the group's own p-value.
  double pValue(const Strata& strata, Values scores, const BasisRow& row, double alpha,
                double score);

 private:
  class Cell;

  Cell& cellAt(const Strata& strata, Values scores, std::size_t cell);

  // The rows of cell c are [starts_[c], starts_[c + 1]). One that takes no part is -1.
  std::vector<double> rows_;
  std::vector<std::int32_t> starts_;
  std::vector<std::unique_ptr<Cell>> cells_;
};

}  // namespace coverset
