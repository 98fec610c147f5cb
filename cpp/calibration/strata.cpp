#include "coverset/calibration/strata.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/pick.h"
#include "coverset/calibration/clusters.h"
#include "coverset/calibration/threshold.h"

namespace coverset {

void requireBasisValues(Matrix<const double> basis) {
  const Values values = basis.flat();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::abs(values[i]) <= 1e100) continue;
    refuse("basis", "must be a finite number, within 1e100 of 0", values[i], i / basis.columns,
           i % basis.columns);
  }
}

Strata::Strata(std::size_t rows, const Conditions& conditions, ByClass byClass)
    : classes_(byClass.count) {
  const Indices codes = conditions.groups.codes.view();
  if (given(codes)) {
    groups_ = conditions.groups.labels;
    requireLength("groups", codes.size(), rows);
    requireIndices("groups", codes, groups_->size());
  }
  requireFewCells();
  if (classes_ > 0) {
    requireLength("y", byClass.columns.size(), rows);
    requireIndices("y", byClass.columns, classes_);
    Array<std::int32_t>& cells = cells_.emplace(byClass.columns);
    for (std::size_t row = 0; row < codes.size(); ++row) cells[row] += codes[row] * classes_;
  } else if (groups_) {
    cells_.emplace(codes);
  }
  if (given(conditions.weights)) {
    requireLength("weights", conditions.weights.size(), rows);
    weights_.emplace(conditions.weights);
  }
  if (given(conditions.clusters)) {
    requireLength("clusters", conditions.clusters.size(), rows);
    requireIndices("clusters", conditions.clusters, rows);
    clusters_.emplace(conditions.clusters);
  }
  if (conditions.basis.columns > 0) {
    requireBasis(conditions.basis, rows);
    basisColumns_ = conditions.basis.columns;
    basis_ = Array<double>(conditions.basis.flat());
  }
}

Matrix<const double> Strata::basis() const {
  return {basis_.data(), basis_.size() / std::max<std::size_t>(basisColumns_, 1), basisColumns_};
}

void Strata::requireBasis(Matrix<const double> basis, std::size_t rows) const {
  requireLength("basis", basis.rows, rows);
  // Each cell needs a square matrix, however few rows it has.
  const double columns = basis.columns;
  if (columns > kMostBasisColumns ||
      columns * std::max<double>(rows, columns * knownCells()) > kMostBasisValues) {
    refuseAs("too-large", "basis",
             "must have at most 500 columns and 40000000 values, which is the limit");
  }
  requireBasisValues(basis);
}

void Strata::requireFewCells() const {
  const double cells = static_cast<double>(groups_ ? groups_->size() : 1) * width();
  if (cells <= kMostCells) return;
  refuseAs("too-large", "groups", "must have at most 2000000 groups, which is the limit", cells);
}

Strata Strata::subset(Indices rows) const {
  Strata kept;
  kept.groups_ = groups_;
  kept.classes_ = classes_;
  if (cells_) kept.cells_ = pickRows(cells(), rows);
  if (weights_) kept.weights_ = pickRows(weights(), rows);
  if (clusters_) kept.clusters_.emplace(Indices(clustersOfRows(clusters(), rows)));
  kept.basisColumns_ = basisColumns_;
  kept.basis_ = pickRows<double>(basis_, rows, basisColumns_);
  return kept;
}

std::vector<std::int32_t> Strata::counts(std::size_t rows) const {
  std::vector<std::int32_t> counts(cellCount());
  countCells(cells(), counts, clusters());
  if (!cells_ && clusters().empty()) counts[0] = static_cast<std::int32_t>(rows);
  return counts;
}

void Strata::dropRows() {
  if (cells_) cells_.emplace();
  if (weights_) weights_.emplace();
  if (clusters_) clusters_.emplace();
  basis_ = {};
}

void Strata::state(Archive& archive, std::size_t rows, std::size_t classes) {
  archive.field("groups", groups_);
  archive.field("cells", cells_);
  archive.field("weights", weights_);
  archive.field("clusters", clusters_);
  if (archive.has("basis", basisColumns_ > 0)) {
    archive.count("basisColumns", basisColumns_, kMostBasisColumns);
    archive.field("basis", basis_);
    archive.require(basisColumns_ > 0 && basis_.size() % basisColumns_ == 0, "basis");
  } else {
    basisColumns_ = 0;
  }
  if (!archive.reads()) return;
  classes_ = classes;
  requireFewCells();
  const bool divided = groups_ || classes > 0;
  archive.require(cells_.has_value() == divided && (!divided || cells().size() == rows), "cells");
  archive.require(!weights_ || weights().size() == rows, "weights");
  archive.require(!clusters_ || clusters().size() == rows, "clusters");
  requireIndices("cells", cells(), knownCells());
  requireIndices("clusters", clusters(), rows);
  if (basisColumns_ > 0) requireBasis(basis(), rows);
}

}  // namespace coverset
