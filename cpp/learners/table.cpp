#include "coverset/learners/table.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/pick.h"
#include "coverset/learners/rounding.h"

namespace coverset {

Table::Table(std::size_t rowCount, std::size_t columnCount) : rows(rowCount), columns(columnCount) {
  // In 32 bits the product could wrap around to a small allocation.
  if (double(rows) * double(columns) > double(values.max_size())) throw std::bad_alloc();
  values.resize(rows * columns);
}

Table::Table(Matrix<const double> matrix)
    : rows(matrix.rows), columns(matrix.columns), values(toColumn(matrix.flat())) {}

Column Table::column(std::size_t j) const {
  Column result(rows);
  for (std::size_t i = 0; i < rows; ++i) result[i] = at(i, j);
  return result;
}

Table Table::slice(std::size_t first, std::size_t count) const {
  Table result(std::min(count, rows - first), columns);
  std::copy_n(values.data() + first * columns, result.values.size(), result.values.data());
  return result;
}

Table Table::select(Indices indices) const {
  Table result(indices.size(), columns);
  pickRowsInto<double>(values, indices, columns, result.values.data());
  return result;
}

Table Table::withColumn(Values column) const {
  Table result(rows, columns + 1);
  for (std::size_t i = 0; i < rows; ++i) {
    std::ranges::copy(row(i), result.row(i).begin());
    result.at(i, columns) = column[i];
  }
  return result;
}

Table Table::transposed() const {
  Table result(columns, rows);
  const double* from = values.data();
  for (std::size_t i = 0; i < rows; ++i) {
    double* to = result.values.data() + i;
    for (const double* end = from + columns; from != end; to += rows) *to = *from++;
  }
  return result;
}

void Table::state(Archive& archive) {
  constexpr std::size_t kMost = std::numeric_limits<std::uint32_t>::max();
  archive.count("rows", rows, kMost);
  archive.count("columns", columns, kMost);
  archive.field("values", values);
  archive.require(std::uint64_t(rows) * columns == values.size());
}

void refuseColumns(const Table& features) {
  refuse("features", "must have as many columns as the model was fitted on", features.columns);
}

Column toColumn(Values values) { return {values.data(), values.data() + values.size()}; }

Column difference(Values a, Values b) {
  Column result(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) result[i] = a[i] - b[i];
  return result;
}

double meanOf(Values values) {
  double mean = 0;
  for (const double value : values) mean += value / double(values.size());
  return mean;
}

double meanSquare(Values values) {
  double sum = 0;
  for (const double value : values) sum += value * value;
  return sum / double(values.size());
}

double typicalSize(Values values) {
  Column sizes;
  for (const double value : values) {
    if (value != 0) sizes.push_back(std::abs(value));
  }
  if (sizes.empty()) return 0;
  return kthSmallest(sizes, sizes.size() / 2 + 1) * double(sizes.size()) / double(values.size());
}

TargetScale TargetScale::fit(Values values) {
  const double median = kthSmallest(values, values.size() / 2 + 1);
  double reach = 0;
  for (const double value : values) reach = std::max(reach, std::abs(value / 2 - median / 2));
  return {median, reach > 0 ? powerOfTwoBelow(reach) : 1.0};
}

TargetScale TargetScale::fitRounded(Values values) {
  TargetScale unit = fit(values);
  if (std::size_t(std::ranges::count(values, unit.center)) >= 5 + values.size() / 10) return unit;
  const double step = powerOfTwoBelow(typicalSize(unit.shrink(values))) / 1024 * unit.scale;
  // Never a whole number, as many targets are.
  double center = std::floor(unit.center / step) * step + std::min(step, 1.0) / 2;
  if (center == unit.center) center += std::min(step, 1.0) / 64;
  // Values that are all alike have no step.
  if (std::isfinite(center)) unit.center = center;
  return unit;
}

Column TargetScale::shrink(Values values) const {
  Column result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) result[i] = shrink(values[i]);
  return result;
}

void TargetScale::state(Archive& archive) {
  archive.field("center", center);
  archive.field("scale", scale);
  archive.require(std::isfinite(center) && std::isfinite(scale) && scale > 0);
}

}  // namespace coverset
