#include "coverset/distributions/tails.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "coverset/base/views.h"
#include "coverset/distributions/solve.h"

namespace coverset {
namespace {

using std::numbers::ln2;

// The continued fraction of the incomplete beta function (DLMF 8.17.22), by Wallis's recurrence.
// Eigen's betainc underflows in the far tails; this leaves the tiny factor to the caller's logs.
double betaFraction(double a, double b, double x) {
  double previousTop = 0;
  double previousBottom = 1;
  double value = 1;
  for (int m = 0; m < 1000; ++m) {
    const double odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1));
    const double even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2));
    const double middleTop = value + odd * previousTop;
    const double middleBottom = 1 + odd * previousBottom;
    const double rescale = 1 / (middleBottom + even);
    const double next = (middleTop + even * value) * rescale;
    previousTop = middleTop * rescale;
    previousBottom = middleBottom * rescale;
    if (std::abs(next - value) <= 1e-15 * next) return next;
    value = next;
  }
  return value;
}

}  // namespace

double positionOfProbability(double probability) {
  return probability < 0.5 ? std::log(2 * probability) : -std::log(2 * (1 - probability));
}

double probabilityOfPosition(double position) {
  return position < 0 ? std::exp(position) / 2 : 1 - std::exp(-position) / 2;
}

double logBelow(double position) {
  return position < 0 ? position - ln2 : std::log1p(-std::exp(-position) / 2);
}

double logAdd(double a, double b) {
  const auto [low, high] = std::minmax(a, b);
  return low == -kInfinity ? high : high + std::log1p(std::exp(low - high));
}

double logSubtract(double a, double b) {
  return a > b ? a + std::log(-std::expm1(b - a)) : -kInfinity;
}

double logBetween(double low, double high) {
  return low < 0 ? logSubtract(logBelow(high), logBelow(low))
                 : logSubtract(logBelow(-low), logBelow(-high));
}

double normalPosition(double z) {
  const double x = std::abs(z) / std::numbers::sqrt2;
  if (x < 0.5) return std::copysign(std::log1p(-std::erf(x)), z);
  if (x < 26) return std::copysign(std::log(std::erfc(x)), z);
  // erfc underflows from here on, and its asymptotic series has converged.
  const double r = 0.5 / (x * x);
  const double series = 1 - r * (1 - 3 * r * (1 - 5 * r * (1 - 7 * r)));
  return std::copysign(x * x + std::log(x / (std::numbers::inv_sqrtpi * series)), z);
}

double normalDeviate(double position) {
  const double depth = std::abs(position);
  if (depth == kInfinity) return position;
  // erfc(x) <= exp(-x^2) gives the outer end.
  const auto miss = [&](double z) { return normalPosition(z) - depth; };
  return std::copysign(solve(miss, 0, std::sqrt(depth) * std::numbers::sqrt2, 1e-15 * depth),
                       position);
}

double slackOf(double threshold) {
  return std::isfinite(threshold) ? 1e-12 * std::abs(threshold) + 1e-14 : 0;
}

// Past this the law is normal to four digits, and the fraction loses more than it would gain.
StudentTails::StudentTails(double df) : df_(std::min(df, 1e5)) {
  logBeta_ = std::lgamma(df_ / 2) - std::lgamma(df_ / 2 + 0.5) + std::log(std::numbers::pi) / 2;
}

double StudentTails::logPeak() const { return -logBeta_ - std::log(df_) / 2; }

double StudentTails::logDrop(double z) const {
  const double ratio = std::abs(z) / std::sqrt(df_);
  return (df_ + 1) * (ratio < 1e150 ? std::log1p(ratio * ratio) / 2 : std::log(ratio));
}

double StudentTails::deviateOfDrop(double drop) const {
  const double exponent = drop / (df_ + 1);
  return std::sqrt(df_) *
         (exponent < 300 ? std::sqrt(std::expm1(2 * exponent)) : std::exp(exponent));
}

double StudentTails::position(double z) const {
  if (z == 0 || std::isinf(z)) return z;
  // Twice the tail is I_x(df / 2, 1 / 2) at x = df / (df + z^2).
  const double a = df_ / 2;
  const double logX = -2 * logDrop(z) / (df_ + 1);
  const double rest = -std::expm1(logX);
  const double logFront = a * logX + std::log(rest) / 2 - logBeta_;
  if (rest > 1.5 / (a + 2.5)) {
    return std::copysign(logFront + std::log(betaFraction(a, 0.5, std::exp(logX)) / a), z);
  }
  return std::copysign(std::log1p(-2 * std::exp(logFront) * betaFraction(0.5, a, rest)), z);
}

double StudentTails::deviate(double position) const {
  const double depth = std::abs(position);
  // Twice the tail is at most x^(df / 2), which gives the outer end. The position is close to
  // linear in the root of the drop near the centre, and in the drop itself far out.
  const auto deviateAt = [&](double root) { return deviateOfDrop(root * root); };
  const auto miss = [&](double root) { return this->position(deviateAt(root)) - depth; };
  const double outer = std::sqrt(depth * (1 + 1 / df_));
  if (outer == kInfinity) return position * kInfinity;
  const double root = solve(miss, 0, outer, 1e-13 * depth);
  return std::copysign(deviateAt(root), position);
}

}  // namespace coverset
