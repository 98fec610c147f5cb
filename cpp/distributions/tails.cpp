#include "coverset/distributions/tails.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "coverset/base/simd/vector.h"
#include "coverset/distributions/solve.h"

namespace coverset {
namespace {

using std::numbers::ln2;

constexpr std::size_t kBatch = 64;

using simd::F64x2;

// The continued fraction of the incomplete beta function (DLMF 8.17.22), by Wallis's recurrence,
// for two sets of arguments side by side. Eigen's betainc underflows in the far tails; this leaves
// the tiny factor to the caller's logs.
struct BetaFraction {
  [[gnu::always_inline]] void step(F64x2 m) {
    const F64x2 one = simd::loaded<1.0>;
    const F64x2 base = a + (m + m);
    const F64x2 odd = -(a + m) * (a + b + m) * x / (base * (base + one));
    const F64x2 even = (m + one) * (b - m - one) * x / ((base + one) * (base + simd::loaded<2.0>));
    const F64x2 middleTop = value + odd * previousTop;
    const F64x2 middleBottom = one + odd * previousBottom;
    const F64x2 rescale = one / (middleBottom + even);
    const F64x2 next = (middleTop + even * value) * rescale;
    previousTop = middleTop * rescale;
    previousBottom = middleBottom * rescale;
    const F64x2 change = simd::max(next - value, value - next);
    // A lane stops on its own, so that no result depends on its neighbour.
    value = settled ? value : next;
    settled |= change <= simd::loaded<1e-15> * next;
  }

  F64x2 a, b, x;
  F64x2 value{1, 1};
  F64x2 previousTop{};
  F64x2 previousBottom{1, 1};
  simd::Mask<double> settled{};
};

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
  positions(this, {&z, 1});
  return z;
}

// Each stage is a long chain of roundings, so the rows of a batch go through it together.
void StudentTails::positions(const StudentTails* laws, Output z) {
  // Twice the tail is I_x(df / 2, 1 / 2) at x = df / (df + z^2).
  std::array<double, kBatch> logX;
  std::array<double, kBatch> rest;
  std::array<double, kBatch> logFront;
  const std::size_t count = z.size();
  for (std::size_t i = 0; i < count; ++i) logX[i] = -2 * laws[i].logDrop(z[i]) / (laws[i].df_ + 1);
  for (std::size_t i = 0; i < count; ++i) rest[i] = -std::expm1(logX[i]);
  for (std::size_t i = 0; i < count; ++i)
    logFront[i] = laws[i].df_ / 2 * logX[i] + std::log(rest[i]) / 2 - laws[i].logBeta_;

  // Rows near the centre come first, as they use the other form of the fraction.
  std::array<std::uint8_t, kBatch> order;
  std::size_t central = 0;
  for (std::size_t i = 0, end = count; i < count; ++i) {
    const bool far = rest[i] > 1.5 / (laws[i].df_ / 2 + 2.5);
    order[central] = order[end - 1] = i;
    central += static_cast<std::size_t>(!far);
    end -= static_cast<std::size_t>(far);
  }
  std::array<double, kBatch> a;
  std::array<double, kBatch> b;
  std::array<double, kBatch> x;
  for (std::size_t k = 0; k < (count + 3) / 4 * 4; ++k) {
    const std::size_t i = order[std::min(k, count - 1)];
    const bool far = std::min(k, count - 1) >= central;
    a[k] = far ? laws[i].df_ / 2 : 0.5;
    b[k] = far ? 0.5 : laws[i].df_ / 2;
    x[k] = far ? std::exp(logX[i]) : rest[i];
  }
  std::array<double, kBatch> fractions;
  for (std::size_t k = 0; k < count; k += 4) {
    BetaFraction low{simd::load(&a[k]), simd::load(&b[k]), simd::load(&x[k])};
    BetaFraction high{simd::load(&a[k + 2]), simd::load(&b[k + 2]), simd::load(&x[k + 2])};
    F64x2 m{};
    for (int step = 0; step < 1000 && simd::maskBits<double>(low.settled & high.settled) != 3;
         ++step, m += simd::loaded<1.0>) {
      low.step(m);
      high.step(m);
    }
    simd::store(&fractions[k], low.value);
    simd::store(&fractions[k + 2], high.value);
  }
  for (std::size_t k = 0; k < central; ++k) fractions[k] *= -2 * std::exp(logFront[order[k]]);
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t i = order[k];
    const double depth =
        k < central ? std::log1p(fractions[k]) : logFront[i] + std::log(fractions[k] / a[k]);
    z[i] = std::copysign(depth, z[i]);
  }
}

void StudentTails::positions(Values df, Output z) {
  std::array<StudentTails, kBatch> laws;
  for (std::size_t first = 0; first < z.size(); first += kBatch) {
    const Output batch = z.subspan(first, std::min(kBatch, z.size() - first));
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const std::size_t row = first + i;
      const bool same = row > 0 && df[row] == df[row - 1];
      laws[i] = same ? laws[(row - 1) % kBatch] : StudentTails(df[row]);
    }
    positions(laws.data(), batch);
  }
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
