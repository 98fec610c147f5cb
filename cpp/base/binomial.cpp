#include "coverset/base/binomial.h"

#include <algorithm>
#include <cmath>

namespace coverset {
namespace {

// P(X <= k) / P(X = k), for a k below the mode, where the terms only shrink. odds = (1 - p) / p.
double lowerTailRatio(double k, double n, double odds) {
  double term = 1;
  double total = 1;
  while (k > 0 && term > total * 1e-17) {
    term *= k * odds / (n - k + 1);
    total += term;
    --k;
  }
  return total;
}

}  // namespace

double binomialMass(double k, double n, double p) {
  if (k < 0 || k > n) return 0;
  if (k == 0) return n == 0 ? 1 : std::exp(n * std::log1p(-p));
  if (k == n) return std::exp(n * std::log(p));
  const double logChoices = std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
  return std::exp(logChoices + k * std::log(p) + (n - k) * std::log1p(-p));
}

double binomialCdf(double k, double n, double p) {
  if (k < 0) return 0;
  if (k >= n || p <= 0) return 1;
  if (p >= 1) return 0;
  if (k + 1 <= (n + 1) * p) return binomialMass(k, n, p) * lowerTailRatio(k, n, (1 - p) / p);
  return 1 - binomialMass(k + 1, n, p) * lowerTailRatio(n - k - 1, n, p / (1 - p));
}

double binomialQuantile(double tail, double n, double p) {
  // Masses are relative to the mode's, which is large so that the least tail does not underflow.
  constexpr double kAtMode = 0x1p600;
  const double odds = p / (1 - p);
  const double mode = std::min(std::floor((n + 1) * p), n);
  double total = kAtMode;
  double mass = kAtMode;
  for (double k = mode; k < n && mass > total * 1e-18; ++k) {
    total += mass *= (n - k) * odds / (k + 1);
  }
  double k = mode;
  for (mass = kAtMode; k > 0 && mass > total * 1e-18 * tail; --k) {
    total += mass *= k / ((n - k + 1) * odds);
  }
  // The margin lets an exact tie count, as at a half.
  const double most = total * tail * (1 + 1e-13);
  for (double below = mass; k < n && below <= most; ++k) {
    below += mass *= (n - k) * odds / (k + 1);
  }
  return k - 1;
}

double binomialUpperBound(double k, double n, double tail) {
  if (k >= n) return 1;
  double low = 0;
  double high = 1;
  double p = (k + 1) / (n + 1);
  for (int step = 0; step < 200; ++step) {
    const double cdf = binomialCdf(k, n, p);
    (cdf > tail ? low : high) = p;
    // Newton's step on the log of the tail, which is concave in p, kept inside the bracket.
    const double slope = n * binomialMass(k, n - 1, p) / cdf;
    const double next = p + std::log(cdf / tail) / slope;
    if (std::abs(next - p) <= 1e-12 * p) return std::min(next, 1.0);
    if (high - low <= 1e-12 * p) break;
    p = next > low && next < high ? next : (low + high) / 2;
  }
  return high;
}

Range binomialInterval(double k, double n, double confidence) {
  const double tail = (1 - confidence) / 2;
  return {1 - binomialUpperBound(n - k, n, tail), binomialUpperBound(k, n, tail)};
}

}  // namespace coverset
