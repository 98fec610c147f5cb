#include "coverset/joint/ellipsoids.h"

#include "coverset/base/array.h"
#include "coverset/base/error.h"
#include "coverset/joint/boxes.h"
#include "coverset/learners/mahalanobis.h"

namespace coverset {
namespace {

Matrix<const double> rowsOf(Values values, std::size_t columns) {
  return {values.data(), values.size() / columns, columns};
}

}  // namespace

Values Ellipsoids::centre(std::size_t row) const { return {&centres.at(row * targets), targets}; }

Values Ellipsoids::factor(std::size_t row) const {
  const std::size_t width = targets * targets;
  return {&factors.at(factors.size() == width ? 0 : row * width), width};
}

bool Ellipsoids::contains(std::size_t row, Values y) const {
  requireLength("y", y.size(), targets);
  std::uint8_t contained = 0;
  ellipsoidsContain(rowsOf(centre(row), targets), rowsOf(factor(row), targets * targets),
                    radii.at(row), rowsOf(y, targets), {&contained, 1});
  return contained != 0;
}

std::vector<double> Ellipsoids::volumes() const {
  std::vector<double> out(size());
  ellipsoidVolumes(rowsOf(factors, targets * targets), targets, Values(radii), out);
  return out;
}

std::vector<double> Ellipsoids::logVolumes() const {
  std::vector<double> out(size());
  ellipsoidLogVolumes(rowsOf(factors, targets * targets), targets, Values(radii), out);
  return out;
}

std::vector<double> Ellipsoids::outline(std::size_t row, std::size_t points) const {
  return outlineOfEllipse(centre(row), factor(row), radii.at(row), points);
}

void ellipsoidVolumes(Matrix<const double> factors, std::size_t targets, PerRow radii,
                      Output volumes) {
  ellipsoidLogVolumes(factors, targets, radii, volumes);
  volumesFromLogs(volumes, volumes);
}

void ellipsoidsContain(Matrix<const double> centres, Matrix<const double> factors, PerRow radii,
                       Matrix<const double> y, Flags contained) {
  requireFinite("y", y);
  Array<double> distances(y.rows);
  mahalanobisDistances(y, centres, factors, distances);
  for (std::size_t row = 0; row < y.rows; ++row) contained[row] = distances[row] <= radii[row];
}

std::vector<double> outlineOfEllipse(Values centre, Values factor, double radius,
                                     std::size_t points) {
  if (centre.size() != 2) refuse("outline", "needs exactly 2 targets", centre.size());
  if (points < 3 || points > 100'000) refuseOption("points", "must be from 3 to 100000", points);
  std::vector<double> flat(radius < kInfinity ? 2 * points : 0);
  ellipseOutline(centre, factor, radius, {flat.data(), flat.size() / 2, 2});
  return flat;
}

}  // namespace coverset
