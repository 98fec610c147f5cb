#include "coverset/diagnostics/coverage_law.h"
#include "coverset/diagnostics/strata.h"
#include "coverset/diagnostics/worst_slab.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

void lawSummary(std::size_t n, double alpha, double delta, Output out) {
  const CoverageLaw law = CoverageLaw::of(n, {alpha, delta});
  out[0] = law.rank;
  out[1] = law.mean();
  out[2] = law.standardDeviation();
}

double lawDensity(double n, double rank, double coverage) {
  return CoverageLaw{n, rank}.density(coverage);
}
double lawCdf(double n, double rank, double coverage) { return CoverageLaw{n, rank}.cdf(coverage); }
double lawQuantile(double n, double rank, double level) {
  return CoverageLaw{n, rank}.quantile(level);
}
void lawCounts(double n, double rank, Output masses) { CoverageLaw{n, rank}.coveredCounts(masses); }

void slab(Matrix<const double> features, std::span<const std::uint8_t> covered, double share,
          std::size_t directions, std::int64_t seed, Output direction, Output out) {
  const Slab found =
      worstSlab(features, covered, {share, directions, std::uint64_t(seed)}, direction);
  out[0] = found.range.min;
  out[1] = found.range.max;
  out[2] = found.count;
  out[3] = found.covered / found.count;
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_diagnostics) {
  expose<&lawSummary>("coverageLawSummary");
  expose<&lawDensity>("coverageLawDensity");
  expose<&lawCdf>("coverageLawCdf");
  expose<&lawQuantile>("coverageLawQuantile");
  expose<&lawCounts>("coverageLawCounts");
  expose<&calibrationSize>("calibrationSize");
  expose<&stratify>("stratify");
  expose<&coverageGap>("coverageGap");
  expose<&slab>("worstSlab");
}

}  // namespace coverset::embind::legacy
