#include "coverset/learners/mahalanobis.h"

#include <Eigen/Core>
#include <cmath>
#include <numbers>

#include "coverset/base/array.h"
#include "coverset/base/error.h"
#include "coverset/base/simd/products.h"
#include "coverset/learners/cholesky.h"
#include "coverset/learners/cross_products.h"

namespace coverset {
namespace {

using simd::F64x2;
using ConstVector = Eigen::Map<const Eigen::VectorXd>;

constexpr auto kInlineDot = [](Values a, Values b) {
  return ConstVector(a.data(), a.size()).dot(ConstVector(b.data(), b.size()));
};

template <class T>
std::span<T> rowOrShared(Matrix<T> matrix, std::size_t row) {
  return matrix.row(matrix.rows == 1 ? 0 : row);
}

// Vectors of rows that are solved side by side, since one row alone is a chain of dependent steps.
constexpr std::size_t kTogether = 6;

// Rows that lie `step` values apart. With a step of 0, one row fills every lane.
struct Lanes {
  const double* first;
  std::size_t step;

  [[nodiscard, gnu::always_inline]] F64x2 at(std::size_t vector, std::size_t column) const {
    return F64x2{first[2 * vector * step + column], first[(2 * vector + 1) * step + column]};
  }
};

// Solves L w = point - centre. Writes -w, a column after a column, and then the length of each w.
// Returns whether all their squares were in the normal range of a double.
// Every lane takes the same steps, so a row's distance owes nothing to the rows beside it.
template <std::size_t kVectors>
[[gnu::noinline, gnu::flatten]] bool whiten(Lanes points, Lanes centres, const double* factor,
                                            std::size_t d, double* white, double* lengths) {
  constexpr std::size_t kWidth = 2 * kVectors;
  for (std::size_t i = 0; i < d; ++i, factor += d) {
    std::array<F64x2, kVectors> rest;
    simd::unrolled<kVectors>([&](std::size_t v) { rest[v] = points.at(v, i) - centres.at(v, i); });
    simd::addProducts<1>(rest, factor, white, i);
    const double pivot = -factor[i];
    simd::unrolled<kVectors>(
        [&](std::size_t v) { simd::store(white + i * kWidth + 2 * v, rest[v] / pivot); });
  }
  std::array<F64x2, kVectors> squares{};
  for (std::size_t i = 0; i < d; ++i, white += kWidth) {
    simd::unrolled<kVectors>([&](std::size_t v) {
      squares[v] += simd::load(white + 2 * v) * simd::load(white + 2 * v);
    });
  }
  simd::Mask<double> normal = ~simd::Mask<double>{};
  simd::unrolled<kVectors>([&](std::size_t v) {
    normal &= (squares[v] >= simd::loaded<std::numeric_limits<double>::min()>)&(
        squares[v] < simd::loaded<kInfinity>);
    simd::store(lengths + 2 * v, simd::squareRoot(squares[v]));
  });
  return simd::maskBits<double>(normal) == 3;
}

}  // namespace

[[gnu::cold]] void fitCovariance(Matrix<const double> rows, bool centred, Output mean,
                                 Output covariance) {
  const std::size_t d = rows.columns;
  const double n = std::max<std::size_t>(rows.rows, 1);
  const Matrix<double> result{covariance.data(), d, d};
  Array<StridedColumn> columns(d);
  for (std::size_t j = 0; j < d; ++j) columns[j] = {rows.data + (rows.rows > 0 ? j : 0), d};
  std::ranges::fill(covariance, 0);
  addCrossProducts(columns, rows.rows, centred, result);
  for (std::size_t j = 0; j < d; ++j) {
    mean[j] = columns[j].centre;
    const double variance = result.row(j)[j] / n;
    const double fallback = 1e-12 * (mean[j] == 0 ? 1 : mean[j] * mean[j]);
    const bool usable = std::isnormal(variance);
    result.row(j)[j] = usable ? variance : std::isnormal(fallback) ? fallback : 1;
    for (std::size_t i = j + 1; i < d; ++i) {
      const bool both = usable && std::isnormal(result.row(i)[i] / n);
      result.row(i)[j] = result.row(j)[i] = both ? result.row(i)[j] / (n + d) : 0;
    }
  }
}

void standardDeviations(Values covariance, Output deviations) {
  for (std::size_t i = 0; i < deviations.size(); ++i) {
    deviations[i] = std::sqrt(covariance[i * deviations.size() + i]);
  }
}

void factorCovariances(const char* field, Matrix<const double> covariances, std::size_t d,
                       Matrix<double> factors) {
  requireFinite(field, covariances);
  for (std::size_t row = 0; row < covariances.rows; ++row) {
    const Matrix<const double> s{covariances.row(row).data(), d, d};
    const Matrix<double> l{factors.row(row).data(), d, d};
    for (std::size_t i = 0; i < d; ++i) {
      const double variance = s.row(i)[i];
      const double deviation = std::sqrt(std::abs(variance));
      for (std::size_t j = 0; j < i; ++j) {
        const double value = s.row(i)[j];
        const double size = deviation * std::sqrt(std::abs(s.row(j)[j]));
        if (std::abs(value - s.row(j)[i]) > 1e-5 * size)
          refuse(field, "must be symmetric", value, row, i * d + j);
        l.row(j)[i] = 0;
        l.row(i)[j] = value;
      }
      const double rest = variance - factorRow(l, i, kInlineDot);
      if (!(rest > 0)) refuse(field, "must be positive definite", variance, row, i * d + i);
      l.row(i)[i] = std::sqrt(rest);
    }
  }
}

void mahalanobisDistances(Matrix<const double> points, Matrix<const double> centres,
                          Matrix<const double> factors, Output distances) {
  constexpr std::size_t kWidth = 2 * kTogether;
  const std::size_t d = points.columns;
  const std::size_t centreStep = centres.rows == 1 ? 0 : d;
  Array<double> white(kWidth * d);
  for (std::size_t row = 0; row < points.rows;) {
    const std::size_t end = std::min(row + kWidth, points.rows);
    if (factors.rows == 1 && end - row == kWidth &&
        whiten<kTogether>({points.row(row).data(), d},
                          {centres.data + row * centreStep, centreStep}, factors.data, d,
                          white.data(), &distances[row])) {
      row = end;
    }
    for (; row < end; ++row) {
      std::array<double, 2> length{};
      if (!whiten<1>({points.row(row).data(), 0}, {centres.data + row * centreStep, 0},
                     rowOrShared(factors, row).data(), d, white.data(), length.data())) {
        // The squares left the range of a double. The distance itself may not have.
        length[0] = 0;
        for (std::size_t i = 0; i < d; ++i) length[0] = std::hypot(length[0], white[2 * i]);
      }
      distances[row] = std::isnan(length[0]) ? kInfinity : length[0];
    }
  }
}

void ellipsoidLogVolumes(Matrix<const double> factors, std::size_t d, PerRow radii, Output logs) {
  const double logBall = d / 2.0 * std::log(std::numbers::pi) - std::lgamma(d / 2.0 + 1);
  for (std::size_t row = 0; row < logs.size(); ++row) {
    double logVolume = logBall + d * std::log(radii[row]);
    for (std::size_t i = 0; i < d; ++i) logVolume += std::log(rowOrShared(factors, row)[i * d + i]);
    logs[row] = logVolume;
  }
}

void ellipseOutline(Values centre, Values factor, double radius, Matrix<double> points) {
  for (std::size_t i = 0; i < points.rows; ++i) {
    // The circle as the squares of a half turn's directions, which needs no trigonometry.
    const double along = 4.0 * i / points.rows;
    const double a = 1 - along / 2;
    const double b = 1 - std::abs(a);
    const double scale = radius / (a * a + b * b);
    const double x = (a * a - b * b) * scale;
    const double y = 2 * a * b * scale;
    points.row(i)[0] = centre[0] + factor[0] * x;
    points.row(i)[1] = centre[1] + factor[2] * x + factor[3] * y;
  }
}

}  // namespace coverset
