// Predictions are made of Eigen's dot product, whose order of adding saved models rely on.
#include "coverset/learners/linear_algebra.h"

#include <Eigen/Core>

#include "coverset/base/array.h"
#include "coverset/base/error.h"
#include "coverset/learners/cholesky.h"
#include "coverset/learners/cross_products.h"

namespace coverset {
namespace {

constexpr std::size_t kMaxUnknowns = 2001;
// A column with less than this share of its square left over is a combination of earlier ones.
constexpr double kCollinear = 1e-13;

Eigen::Map<const Eigen::VectorXd> view(Values values) {
  return {values.data(), Eigen::Index(values.size())};
}

constexpr auto kCompiledDot = [](Values a, Values b) { return dot(a, b); };

void requireFewUnknowns(std::size_t count) {
  if (count <= kMaxUnknowns) return;
  refuse("features",
         "must give a linear model at most 2,000 terms (lower degree, or use the forest)", count);
}

}  // namespace

[[gnu::noinline]] double dot(Values a, Values b) { return view(a).dot(view(b)); }

[[gnu::noinline]] void addScaled(Output to, double factor, Values values) {
  Eigen::Map<Eigen::VectorXd>(to.data(), Eigen::Index(to.size())) += factor * view(values);
}

Column transposeTimes(const Table& x, Values v) {
  Column result(x.columns);
  for (std::size_t i = 0; i < x.rows; ++i) {
    if (v[i] != 0) addScaled(result, v[i], x.row(i));
  }
  return result;
}

Column times(const Table& x, Values v) {
  Column result(x.rows);
  for (std::size_t i = 0; i < x.rows; ++i) result[i] = dot(x.row(i), v);
  return result;
}

void writeAffine(Matrix<const double> x, Values v, double intercept, Matrix<double> out,
                 std::size_t column) {
  for (std::size_t i = 0; i < x.rows; ++i) out.row(i)[column] = intercept + dot(v, x.row(i));
}

Table gram(const Table& x) {
  requireFewUnknowns(x.rows);
  Table result(x.rows, x.rows);
  Array<StridedColumn> rows(x.rows);
  for (std::size_t j = 0; j < x.rows; ++j) rows[j] = {x.row(j).data()};
  addCrossProducts(rows, x.columns, false, {result.values.data(), x.rows, x.rows});
  return result;
}

Table scatter(Matrix<const double> x, Values y, Column& means) {
  requireFewUnknowns(x.columns);
  const std::size_t size = x.columns + 1;
  Table result(size, size);
  Array<StridedColumn> columns(size);
  for (std::size_t j = 0; j < x.columns; ++j) columns[j] = {x.data + j, x.columns};
  columns[x.columns] = {y.data()};
  addCrossProducts(columns, x.rows, true, {result.values.data(), size, size});
  means = Column(size);
  for (std::size_t j = 0; j < size; ++j) means[j] = columns[j].centre;
  return result;
}

Column centerRows(Table& x) {
  Column means(x.rows);
  for (std::size_t j = 0; j < x.rows; ++j) {
    // Averaging differences from the first value makes a constant row exactly 0.
    Eigen::Map<Eigen::ArrayXd> row(x.row(j).data(), Eigen::Index(x.columns));
    means[j] = row[0] + (row - row[0]).mean();
    row -= means[j];
  }
  return means;
}

Cholesky::Cholesky(Table gram, double penalty) : lower_(std::move(gram)) {
  for (std::size_t j = 0; j < lower_.rows; ++j) {
    const double square = lower_.at(j, j) + penalty;
    if (!std::isfinite(square))
      refuse("features", "must have a finite sum of squares (rescale them)", square);
    const double left =
        square - factorRow({lower_.values.data(), lower_.rows, lower_.columns}, j, kCompiledDot);
    // Dividing by infinity gives such a column the coefficient 0.
    lower_.at(j, j) = left > kCollinear * square ? std::sqrt(left) : kInfinity;
  }
}

Column Cholesky::solve(Values b) const {
  Column x = toColumn(b);
  solveForward(lower_.view(), x, kCompiledDot);
  for (std::size_t j = x.size(); j-- > 0;) {
    x[j] /= lower_.at(j, j);
    addScaled(Output(x).first(j), -x[j], lower_.row(j).first(j));
  }
  return x;
}

}  // namespace coverset
