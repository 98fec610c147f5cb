// Calibration scores with their groups, weights, clusters and basis: what every method shares.
// With two sides of scores, as for equal tails, each side gets half of alpha and of delta.
//
// A calibration changes only by dropping its scores, and may otherwise be used from many threads.
// Its thresholds and its sorted scores are worked out when first needed, and kept.
#pragma once

#include <memory>

#include "coverset/calibration/strata.h"
#include "coverset/calibration/threshold.h"

namespace coverset {

// The rows that are to be predicted. Groups, weights and a basis go in both calibration and here,
// or in neither.
struct Query {
  // Another miss rate than that of calibration.
  std::optional<double> alpha = {};
  // From Calibrated::groupCodes. A group that calibration did not see gets the whole space.
  Codes groups = {};
  Values weights = {};
  Matrix<const double> basis = {};
  // If not null, set to true when some row's weight or basis row gets it the whole space.
  bool* outweighed = nullptr;
};

// The thresholds of a query: a row for each of its rows, or one that all share, and a column for
// each class that has its own.
class RowThresholds {
 public:
  // Every row has no threshold.
  RowThresholds() = default;

  [[nodiscard]] Matrix<const double> matrix() const { return matrix_; }
  operator PerRow() const { return matrix_.flat(); }
  double operator[](std::size_t row) const { return PerRow(*this)[row]; }

 private:
  friend class Calibration;

  std::shared_ptr<const Array<double>> owner_;
  Matrix<const double> matrix_{&kInfinity, 1, 1};
};

// The cells of known groups whose sets are the whole space, in order. Each has an entry in each
// list.
struct Shortfall {
  std::vector<std::int32_t> groups;
  std::vector<std::int32_t> classes;
  // Of rows, or of clusters. A cell with `needed` or more has too many infinite scores instead.
  std::vector<std::int32_t> counts;
  double needed = 0;
};

class Calibration {
 public:
  using Scores = std::vector<Array<double>>;

  // Has no rows, so every threshold is infinite.
  explicit Calibration(std::size_t sides = 1);
  Calibration(Scores sides, Strata strata, Level level);

  [[nodiscard]] Level level() const { return level_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t sides() const { return scores_.size(); }
  [[nodiscard]] Values scores(std::size_t side = 0) const;
  [[nodiscard]] const Strata& strata() const { return strata_; }

  [[nodiscard]] double alphaOf(const Query& query) const;
  // One side's part of alpha and of delta.
  [[nodiscard]] Level sideLevel(double alpha) const;

  [[nodiscard]] RowThresholds thresholds(const Query& query, std::size_t rows,
                                         std::size_t side = 0) const;
  // `scores` has a row for each row of the query. By class, it has a column for each class.
  void pValues(const Query& query, Matrix<const double> scores, Matrix<double> out) const;
  // One side's scores in order, whatever the basis.
  [[nodiscard]] RankedScores ranked(std::size_t side = 0) const;
  // Checks the query, and gives each row's group as the kernels of threshold.h take it.
  [[nodiscard]] Array<std::int32_t> groupsOf(const Query& query, std::size_t rows) const;

  // With weights or a basis a threshold depends on the row, and this tells only of a usual one.
  [[nodiscard]] Shortfall shortfall(double alpha) const;
  // Whether the group has too few rows, over all its classes, for a threshold at alpha.
  [[nodiscard]] bool lacksRows(double alpha, std::size_t group = 0) const;

  // Frees the scores and keeps the thresholds found so far, whose bytes it returns. After it, what
  // needs a score is refused, and so is every alpha that it does not `know`.
  std::size_t dropScores();
  // The same, but it keeps just the thresholds at its own alpha and at `secondAlpha`, with the
  // number of rows in each cell. Weights and a basis are refused, and then nothing has changed.
  void compact(double secondAlpha);
  [[nodiscard]] bool knows(double alpha) const;

  // The method saves how many sides and classes it has.
  void state(Archive& archive, std::size_t sides = 1, std::size_t classes = 0);

 private:
  struct Memo;

  void start();
  void compactState(Archive& archive);
  void requireSide(std::size_t side) const;
  [[nodiscard]] std::shared_ptr<const Array<double>> table(double alpha) const;
  [[nodiscard]] Indices counts() const;
  [[nodiscard]] Indices checkedCodes(const Query& query, std::size_t rows) const;
  // Thresholds, or with `scores` their p-values.
  void askBasis(const Query& query, Indices groups, std::size_t side, const double* scores,
                Matrix<double> out) const;

  Scores scores_;
  std::size_t size_ = 0;
  bool hasScores_ = true;
  Strata strata_;
  Level level_;
  std::shared_ptr<Memo> memo_;
};

}  // namespace coverset
