#include "coverset/sets/density_mass.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/simd/exp.h"

namespace coverset {

double massTolerance(double alpha) { return std::max(alpha / 50, 1e-6); }

void heightsOf(Values scores, Output heights) {
  // Measured from a fixed top, as exponentiate takes nothing above 0.
  constexpr double kTop = 300;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    heights[i] = scores[i] > -kInfinity ? std::min(-scores[i], kTop) : -kInfinity;
  }
  simd::exponentiate<double>(heights, kTop, heights);
  for (double& height : heights) height *= std::exp(kTop);
}

double trapezoid(Values points, Values heights) {
  double twice = 0;
  for (std::size_t i = 1; i < points.size(); ++i)
    twice += (points[i] - points[i - 1]) * (heights[i - 1] + heights[i]);
  return twice / 2;
}

Integral::Integral(Values points, Values heights) : mass(trapezoid(points, heights)) {
  errors.reserve(points.size());
  const auto slope = [&](std::size_t i) {
    return (heights[i + 1] - heights[i]) / (points[i + 1] - points[i]);
  };
  const auto curvature = [&](std::size_t i) {
    if (i == 0 || i + 1 == points.size()) return 0.0;
    return 2 * std::abs(slope(i) - slope(i - 1)) / (points[i + 1] - points[i - 1]);
  };
  double left = 0;
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const double width = points[i + 1] - points[i];
    const double right = curvature(i + 1);
    // The first bound holds where the density is monotone, and the second where it is smooth.
    const double sag = std::min(std::abs(heights[i + 1] - heights[i]) / 2,
                                width * width * std::max(left, right) / 12);
    error += errors.emplace_back(width * sag);
    left = right;
  }
}

MassCheck MassCheck::given(double least) const {
  return {std::abs(least) < 0.005 ? Kind::kUnnormalized : kind, tolerance, densest};
}

bool MassCheck::addsUp(double mass) const {
  return kind == Kind::kNormalized && std::abs(mass - 1) <= tolerance;
}

double MassCheck::cellNeeded(double mass) const {
  if (kind == Kind::kNormalized && mass < 1) return 0;
  // A bell of mass m and height h is felt by cells up to about 2.5 m / h, on a line or a plane.
  return std::exp(densest + std::log(5 * tolerance * mass));
}

MassCheck::Next MassCheck::next(double mass, double error, double cell) const {
  if (kind == Kind::kNoDensity || addsUp(mass)) return Next::kStop;
  // Beside a pole, far more is missed than the estimate says.
  const double doubt = (mass < 1 ? 16 : 2) * error;
  if (kind == Kind::kNormalized && doubt > std::abs(mass - 1)) return Next::kMeasureBetter;
  return cell > cellNeeded(mass) ? Next::kLookCloser : Next::kStop;
}

bool MassCheck::missed(double mass, double error, double cell, double least) const {
  if (kind == Kind::kNoDensity || addsUp(mass)) return false;
  // So little mass, at the height of calibration's outcomes, means a constant factor as well.
  const bool scaledDown = mass < 0.05 && densest > least - 1;
  if (kind == Kind::kNormalized && mass < 1 && !scaledDown)
    return mass + std::min(error, 4 * tolerance) < 1 - tolerance;
  // Calibration has outcomes far denser than any found, in modes that could slip between probes.
  return densest < least - 3 && std::exp(densest + std::log(mass / 20)) < cell;
}

}  // namespace coverset
