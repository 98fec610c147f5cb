#include "coverset/sets/density_mass.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/simd/exp.h"
#include "coverset/sets/score_scans.h"

namespace coverset {

using simd::F32x4;
using simd::F64x2;

double massTolerance(double alpha) { return std::max(alpha / 50, 1e-6); }

[[gnu::noinline]] void heightsOf(Values scores, Output heights) {
  // Measured from a fixed top, as expNegative takes nothing above 0.
  static constexpr double kTop = 300;
  const F64x2 unit = simd::splat(std::exp(kTop));
  for (std::size_t i = 0; i < scores.size(); i += 2) {
    const std::size_t next = std::min(i + 1, scores.size() - 1);
    const F64x2 lanes{scores[i], scores[next]};
    const auto counts = (lanes < simd::loaded<400.0>)&(lanes > simd::loaded<-kInfinity>);
    F64x2 pair{};
    if (simd::maskBits<double>(counts) != 0) {
      const F64x2 belowTop = simd::min(simd::loaded<-kTop> - lanes, F64x2{});
      pair = simd::keep(simd::expNegative(belowTop) * unit, counts);
    }
    heights[i] = pair[0];
    heights[next] = pair[1];
  }
}

void roughHeightsOf(Values scores, Output heights) {
  // Measured from the highest, so that floats have the range.
  const double least = leastOf(scores);
  if (scores.size() < 4 || !(std::abs(least) < 300)) return heightsOf(scores, heights);
  const F64x2 unit = simd::splat(std::exp(-least));
  for (std::size_t i = 0; i < scores.size(); i += 4) {
    // The last four may overlap those before them.
    const std::size_t first = std::min(i, scores.size() - 4);
    const F64x2 low = least - simd::load(&scores[first]);
    const F64x2 high = least - simd::load(&scores[first + 2]);
    const auto drops =
        __builtin_convertvector(__builtin_shufflevector(low, high, 0, 1, 2, 3), F32x4);
    F32x4 shares{};
    if (simd::maskBits<float>(drops > simd::loaded<-87.0F>) != 0) shares = simd::expNegative(drops);
    simd::store(&heights[first], simd::widenLow(shares) * unit);
    simd::store(&heights[first + 2], simd::widenHigh(shares) * unit);
  }
}

[[gnu::noinline]] Range alternateMasses(Values points, Values heights) {
  const std::size_t last = points.size() - 1;
  F64x2 sums{};
  std::size_t i = 1;
  for (; i + 1 < last; i += 2) {
    sums += (simd::load(&points[i + 1]) - simd::load(&points[i - 1])) * simd::load(&heights[i]);
  }
  if (i < last) sums[0] += (points[last] - points[i - 1]) * heights[i];
  if (last == 0) return {0, 0};
  sums[1] += (points[1] - points[0]) * heights[0];
  const double end = (points[last] - points[last - 1]) * heights[last];
  sums += i < last ? F64x2{0, end} : F64x2{end, 0};
  return {std::min(sums[0], sums[1]), std::max(sums[0], sums[1])};
}

[[gnu::noinline]] double trapezoid(Values points, Values heights) {
  const Range halves = alternateMasses(points, heights);
  return (halves.min + halves.max) / 2;
}

void addScaled(Values heights, double factor, Output sums) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += heights[i] * factor;
}

Integral::Integral(Values points, Values heights) : mass(trapezoid(points, heights)) {
  errors.reserve(points.size());
  const auto slope = [&](std::size_t i) {
    return (heights[i + 1] - heights[i]) / (points[i + 1] - points[i]);
  };
  const auto curvature = [&](std::size_t i) {
    if (i == 0 || i + 1 == points.size()) return 0.0;
    return 2 * (slope(i) - slope(i - 1)) / (points[i + 1] - points[i - 1]);
  };
  double left = 0;
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const double width = points[i + 1] - points[i];
    const double right = curvature(i + 1);
    // A jump bends one way and then the other, and may lie anywhere in its interval.
    const double bend = std::max(std::abs(left), std::abs(right)) / (left * right < 0 ? 2 : 12);
    // The first bound holds where the density is monotone, and the second where it is smooth.
    const double sag = std::min(std::abs(heights[i + 1] - heights[i]) / 2, width * width * bend);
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
  if (kind == Kind::kNoDensity) return Next::kStop;
  // The error at a jump or a kink can make up for a mode that no probe has touched.
  if (addsUp(mass)) return error <= tolerance ? Next::kStop : Next::kMeasureBetter;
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
