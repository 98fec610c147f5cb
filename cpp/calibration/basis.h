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

#include "coverset/calibration/arena.h"
#include "coverset/calibration/strata.h"

namespace coverset {

// One new row, as one cell sees it, with the calibration that it is set against.
struct BasisQuestion {
  const Strata& strata;
  const double* scores;
  std::size_t cell;
  const double* row;
  double weight;
};

// Answers for one side of one calibration. It keeps what it works out, so threads must take turns.
class BasisThresholds {
 public:
  double threshold(const BasisQuestion& question, double alpha);

  // Sets at different levels need not be nested. So this is the lowest level at which the score is
  // outside the set and outside those of all higher levels, among `alpha`, the hundredths, and
  // 0.009, 0.008 and so on. If the basis only marks disjoint groups, it is the group's own p-value.
  double pValue(const BasisQuestion& question, double alpha, double score);

 private:
  struct Cell;
  // A cell's rows are a chain through `earlier_`.
  struct Slot {
    Cell* cell;
    std::size_t size;
    std::int32_t last;
  };

  void divide(const Strata& strata);
  Cell& cellOf(const BasisQuestion& question);

  Arena arena_;
  // Null until the first question, and again once too many planes are kept.
  Slot* slots_ = nullptr;
  std::int32_t* earlier_ = nullptr;
};

}  // namespace coverset
