#include "coverset/learners/mahalanobis.h"

#include <Eigen/Core>
#include <cmath>
#include <numbers>

#include "coverset/base/error.h"
#include "coverset/learners/cholesky.h"

namespace coverset {
namespace {

using ConstVector = Eigen::Map<const Eigen::VectorXd>;
using Vector = Eigen::Map<Eigen::VectorXd>;

constexpr auto kInlineDot = [](Values a, Values b) {
  return ConstVector(a.data(), a.size()).dot(ConstVector(b.data(), b.size()));
};

template <class T>
std::span<T> rowOrShared(Matrix<T> matrix, std::size_t row) {
  return matrix.row(matrix.rows == 1 ? 0 : row);
}

}  // namespace

[[gnu::cold]] void fitCovariance(Matrix<const double> rows, bool centred, Output mean,
                                 Output covariance) {
  const auto d = static_cast<Eigen::Index>(rows.columns);
  const double n = std::max<std::size_t>(rows.rows, 1);
  Vector centre(mean.data(), d);
  Eigen::Map<Eigen::MatrixXd> result(covariance.data(), d, d);
  centre.setZero();
  result.setZero();
  for (std::size_t i = 0; centred && i < rows.rows; ++i) {
    // A running mean leaves a constant column exactly constant.
    centre += (ConstVector(rows.row(i).data(), d) - centre) / (i + 1.0);
  }
  Eigen::VectorXd offset(d);
  for (std::size_t i = 0; i < rows.rows; ++i) {
    offset = ConstVector(rows.row(i).data(), d) - centre;
    for (Eigen::Index j = 0; j < d; ++j)
      result.col(j).tail(d - j) += offset[j] * offset.tail(d - j);
  }
  for (Eigen::Index j = 0; j < d; ++j) {
    const double variance = result(j, j) / n;
    const double fallback = 1e-12 * (centre[j] == 0 ? 1 : centre[j] * centre[j]);
    const bool usable = std::isnormal(variance);
    result(j, j) = usable ? variance : std::isnormal(fallback) ? fallback : 1;
    for (Eigen::Index i = j + 1; i < d; ++i) {
      const bool both = usable && std::isnormal(result(i, i) / n);
      result(i, j) = result(j, i) = both ? result(i, j) / (n + d) : 0;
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
  // Rows that share a factor are solved side by side: one row alone is a chain of dependent steps.
  constexpr std::size_t kTogether = 8;
  using Lanes = Eigen::Array<double, kTogether, 1>;
  const std::size_t d = points.columns;
  const std::size_t step = factors.rows == 1 ? kTogether : 1;
  Eigen::Array<double, kTogether, Eigen::Dynamic> white =
      Eigen::Array<double, kTogether, Eigen::Dynamic>::Zero(kTogether, d);
  for (std::size_t first = 0; first < points.rows; first += step) {
    const std::size_t count = std::min(step, points.rows - first);
    for (std::size_t lane = 0; lane < count; ++lane) {
      const Values point = points.row(first + lane);
      const Values centre = rowOrShared(centres, first + lane);
      for (std::size_t i = 0; i < d; ++i) white(lane, i) = point[i] - centre[i];
    }
    const double* factor = rowOrShared(factors, first).data();
    Lanes squares = Lanes::Zero();
    for (std::size_t i = 0; i < d; ++i, factor += d) {
      Lanes rest = white.col(i);
      for (std::size_t j = 0; j < i; ++j) rest -= factor[j] * white.col(j);
      white.col(i) = rest / factor[i];
      squares += white.col(i).square();
    }
    for (std::size_t lane = 0; lane < count; ++lane) {
      double distance = std::sqrt(squares[lane]);
      if (!std::isnormal(squares[lane])) {
        // The squares left the range of a double. The distance itself may not have.
        distance = 0;
        for (std::size_t i = 0; i < d; ++i) distance = std::hypot(distance, white(lane, i));
      }
      distances[first + lane] = std::isnan(distance) ? kInfinity : distance;
    }
  }
}

void ellipsoidLogVolumes(Matrix<const double> factors, std::size_t d, Values radii, Output logs) {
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
