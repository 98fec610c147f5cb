// Ellipsoids over several targets: the points centre + factor v with |v| <= radius. A factor is the
// row-major, lower-triangular Cholesky factor of a covariance.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// An ellipsoid for each row.
struct Ellipsoids {
  [[nodiscard]] std::size_t size() const { return radii.size(); }
  [[nodiscard]] Values centre(std::size_t row) const;
  [[nodiscard]] Values factor(std::size_t row) const;
  [[nodiscard]] bool contains(std::size_t row, Values y) const;
  [[nodiscard]] std::vector<double> volumes() const;
  // Many targets cannot take these out of a double's range.
  [[nodiscard]] std::vector<double> logVolumes() const;
  // For two targets: the x and y of points around one row's ellipse. None if it is unbounded.
  [[nodiscard]] std::vector<double> outline(std::size_t row, std::size_t points = 96) const;

  std::size_t targets = 1;
  // Rows end to end. There is a factor for each row, or one that all share.
  std::vector<double> centres;
  std::vector<double> factors;
  std::vector<double> radii;
};

void ellipsoidVolumes(Matrix<const double> factors, std::size_t targets, PerRow radii,
                      Output volumes);

void ellipsoidsContain(Matrix<const double> centres, Matrix<const double> factors, PerRow radii,
                       Matrix<const double> y, Flags contained);

// As Ellipsoids::outline.
std::vector<double> outlineOfEllipse(Values centre, Values factor, double radius,
                                     std::size_t points);

}  // namespace coverset
