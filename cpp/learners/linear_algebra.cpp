// Everything here is made of Eigen's dot product and scaled sum. Its blocked product and Cholesky
// kernels would add 8 KB to the download, and pay off only past a few hundred columns. They also
// add in another order, which would change the last bits of what saved models predict.
#include "coverset/learners/linear_algebra.h"

#include <Eigen/Core>

#include "coverset/base/error.h"
#include "coverset/learners/cholesky.h"

namespace coverset {
namespace {

constexpr std::size_t kMaxUnknowns = 2001;
constexpr std::size_t kBlock = 256;
// A column with less than this share of its square left over is a combination of earlier ones.
constexpr double kCollinear = 1e-13;

Eigen::Map<const Eigen::VectorXd> view(Values values) {
  return {values.data(), Eigen::Index(values.size())};
}

constexpr auto kCompiledDot = [](Values a, Values b) { return dot(a, b); };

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

Table gram(const Table& x) {
  if (x.rows > kMaxUnknowns) {
    refuse("features",
           "must give a linear model at most 2,000 terms (lower degree, or use the forest)",
           x.rows);
  }
  Table result(x.rows, x.rows);
  for (std::size_t first = 0; first < x.columns; first += kBlock) {
    const auto block = [&](std::size_t j) {
      return x.row(j).subspan(first, std::min(kBlock, x.columns - first));
    };
    for (std::size_t j = 0; j < x.rows; ++j) {
      for (std::size_t k = 0; k <= j; ++k) result.at(j, k) += dot(block(j), block(k));
    }
  }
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
