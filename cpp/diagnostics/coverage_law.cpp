#include "coverset/diagnostics/coverage_law.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/binomial.h"
#include "coverset/base/error.h"

namespace coverset {
namespace {

constexpr std::size_t kMaxCalibrationSize = 1U << 30;
constexpr double kLeastAlpha = 1e-5;

void requireCoverage(double coverage) {
  if (std::isnan(coverage)) refuseOption("coverage", "must be a number", coverage);
}

}  // namespace

CoverageLaw CoverageLaw::of(std::size_t n, Level level) {
  requireLevel(level);
  return {double(n), double(conformalRank(n, level))};
}

double CoverageLaw::standardDeviation() const { return std::sqrt(mean() * (1 - mean()) / (n + 2)); }

double CoverageLaw::density(double coverage) const {
  requireCoverage(coverage);
  if (rank > n) return coverage == 1 ? kInfinity : 0;
  if (coverage == 0 || coverage == 1) return rank == (coverage == 0 ? 1 : n) ? n : 0;
  return coverage < 0 || coverage > 1 ? 0 : n * binomialMass(rank - 1, n - 1, coverage);
}

double CoverageLaw::cdf(double coverage) const {
  requireCoverage(coverage);
  if (coverage >= 1) return 1;
  return rank > n || coverage <= 0 ? 0 : binomialCdf(n - rank, n, 1 - coverage);
}

double CoverageLaw::quantile(double level) const {
  if (!(level >= 0 && level <= 1)) refuse("level", "must be between 0 and 1", level);
  if (rank > n || level == 1) return 1;
  return level == 0 ? 0 : 1 - binomialUpperBound(n - rank, n, level);
}

std::vector<double> CoverageLaw::coveredCounts(std::size_t tests) const {
  if (tests > kMaxCalibrationSize) refuseOption("testSize", "must be at most 2^30", tests);
  std::vector<double> masses(tests + 1);
  // The ratio of neighbouring masses is simple. Going outward from the mean, nothing overflows.
  const auto ratio = [&](double covered) {
    return (tests - covered) * (covered + rank) / ((covered + 1) * (tests - covered + n - rank));
  };
  const auto start = std::size_t(mean() * double(tests));
  masses[start] = 1;
  for (std::size_t j = start; j < tests; ++j) masses[j + 1] = masses[j] * ratio(j);
  for (std::size_t j = start; j > 0; --j) masses[j - 1] = masses[j] / ratio(j - 1);
  double total = 0;
  for (const double mass : masses) total += mass;
  for (double& mass : masses) mass /= total;
  return masses;
}

double calibrationSize(double alpha, double tolerance, double confidence) {
  if (!(alpha >= kLeastAlpha && alpha <= 1 - kLeastAlpha))
    refuse("alpha", "must be between 0.00001 and 0.99999", alpha);
  if (!(tolerance > 0 && tolerance < 1))
    refuse("tolerance", "must be above 0 and below 1", tolerance);
  if (!(confidence > 0 && confidence < 1))
    refuse("confidence", "must be above 0 and below 1", confidence);
  const auto suffices = [&](std::size_t n) {
    const CoverageLaw law = CoverageLaw::of(n, {alpha});
    return law.rank <= law.n &&
           law.cdf(1 - alpha + tolerance) - law.cdf(1 - alpha - tolerance) >= confidence;
  };
  std::size_t tooFew = 0;
  std::size_t enough = 1;
  for (; !suffices(enough); enough *= 2) {
    if (enough >= kMaxCalibrationSize)
      refuse("tolerance", "must be reachable with a billion points", tolerance);
    tooFew = enough;
  }
  while (enough - tooFew > 1) {
    const std::size_t middle = (tooFew + enough) / 2;
    (suffices(middle) ? enough : tooFew) = middle;
  }
  // Rounding the rank makes the chance a sawtooth in n, so look a few teeth ahead for a relapse.
  const auto lookAhead = std::size_t(std::max(200.0, 2 / std::min(alpha, 1 - alpha)));
  for (std::size_t n = enough; n <= tooFew + lookAhead; ++n) {
    if (!suffices(n)) tooFew = n;
  }
  return double(tooFew + 1);
}

}  // namespace coverset
