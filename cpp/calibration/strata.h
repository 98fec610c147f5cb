// How calibration rows are divided and weighted. Each cell has its own threshold: a cell is a
// group, a class, or a class within a group. One more group, with no rows, stands for every unseen
// one.
#pragma once

#include <optional>

#include "coverset/base/archive.h"

namespace coverset {

// Groups in one calibration, times its classes if each has its own threshold.
inline constexpr std::size_t kMostCells = 2'000'000;
inline constexpr std::size_t kMostBasisColumns = 500;
inline constexpr std::size_t kMostBasisValues = 40'000'000;

// What is known of each calibration row beside its score. Each part may be left out.
struct Conditions {
  // The promise then holds within each group.
  Groups groups = {};
  // The likelihood ratio of test to calibration inputs, for covariate shift.
  Values weights = {};
  // The patient, customer or document, as in clusters.h. The promise is then for a new one.
  Indices clusters = {};
  // The promise then holds in every group that a column marks, overlapping or not: see basis.h.
  Matrix<const double> basis = {};
};

// Refuses values that are not finite, or so large that their squares would not be.
void requireBasisValues(Matrix<const double> basis);

// Each row's true class, where every class is calibrated on its own.
struct ByClass {
  Indices columns = {};
  std::size_t count = 0;
};

class Strata {
 public:
  Strata() = default;
  Strata(std::size_t rows, const Conditions& conditions, ByClass byClass);

  // The same groups, over only these rows. Clusters are numbered afresh.
  [[nodiscard]] Strata subset(Indices rows) const;

  [[nodiscard]] const std::optional<Labels>& groups() const { return groups_; }
  [[nodiscard]] std::size_t classes() const { return classes_; }
  [[nodiscard]] bool byClass() const { return classes_ > 0; }
  [[nodiscard]] bool weighted() const { return weights_.has_value(); }

  // These are empty if there are none. The cell of a row is group * width() + class.
  [[nodiscard]] Indices cells() const { return cells_ ? Indices(*cells_) : Indices(); }
  [[nodiscard]] Values weights() const { return weights_ ? Values(*weights_) : Values(); }
  [[nodiscard]] Indices clusters() const { return clusters_ ? Indices(*clusters_) : Indices(); }
  [[nodiscard]] Matrix<const double> basis() const;
  // 0 without a basis.
  [[nodiscard]] std::size_t basisColumns() const { return basisColumns_; }

  // The cells of one group.
  [[nodiscard]] std::size_t width() const { return std::max<std::size_t>(classes_, 1); }
  // Without and with those of the unseen group.
  [[nodiscard]] std::size_t knownCells() const { return (groups_ ? groups_->size() : 1) * width(); }
  [[nodiscard]] std::size_t cellCount() const { return knownCells() + (groups_ ? width() : 0); }

  // The number of rows in each cell, or of clusters if there are any.
  [[nodiscard]] std::vector<std::int32_t> counts(std::size_t rows) const;

  // Frees what is held for each row.
  void dropRows();

  // The rows and the classes are for the caller to save.
  void state(Archive& archive, std::size_t rows, std::size_t classes);

 private:
  void requireFewCells() const;
  void requireBasis(Matrix<const double> basis, std::size_t rows) const;

  std::optional<Labels> groups_;
  std::size_t classes_ = 0;
  std::optional<Array<std::int32_t>> cells_;
  std::optional<Array<double>> weights_;
  std::optional<Array<std::int32_t>> clusters_;
  std::size_t basisColumns_ = 0;
  Array<double> basis_;
};

}  // namespace coverset
