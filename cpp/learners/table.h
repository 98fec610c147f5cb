#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "coverset/base/archive.h"

namespace coverset {

using Column = std::vector<double>;
using RowIndices = std::vector<std::int32_t>;

// A dense row-major matrix with one example a row.
struct Table {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<double> values;

  Table() = default;
  Table(std::size_t rowCount, std::size_t columnCount);
  explicit Table(Matrix<const double> matrix);

  Output row(std::size_t i) { return {values.data() + i * columns, columns}; }
  Values row(std::size_t i) const { return {values.data() + i * columns, columns}; }
  double& at(std::size_t i, std::size_t j) { return values[i * columns + j]; }
  double at(std::size_t i, std::size_t j) const { return values[i * columns + j]; }

  Matrix<const double> view() const { return {values.data(), rows, columns}; }

  Column column(std::size_t j) const;
  // Up to `count` rows from `first` on.
  Table slice(std::size_t first, std::size_t count) const;
  Table select(Indices indices) const;
  Table withColumn(Values column) const;
  Table transposed() const;

  void state(Archive& archive);
};

[[noreturn]] void refuseColumns(const Table& features);

Column toColumn(Values values);
Column difference(Values a, Values b);
double meanOf(Values values);
double meanSquare(Values values);
// The median size of the values that are not 0, times their share. Outliers and ties do not sway
// it.
double typicalSize(Values values);

// Brings targets to order 1, so that floats and squares hold them. The scale is a power of two, so
// whole numbers come back whole.
struct TargetScale {
  double center = 0;
  double scale = 1;

  // The center is the median.
  static TargetScale fit(Values values);
  // For a model to save: the center is beside the median, which is some row's target. A median
  // that many rows share is no one row's, so it stays, and is predicted exactly.
  static TargetScale fitRounded(Values values);
  double shrink(double value) const { return value / scale - center / scale; }
  double restore(double value) const { return (value + center / scale) * scale; }
  Column shrink(Values values) const;

  void state(Archive& archive);
};

}  // namespace coverset
