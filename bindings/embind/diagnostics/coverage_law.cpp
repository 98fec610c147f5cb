#include "coverset/diagnostics/coverage_law.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

// A law crosses as its two numbers, because a plot asks for many points.
template <auto kMember, class... Arguments>
auto ask(double n, double rank, Arguments... arguments) {
  return (CoverageLaw{n, rank}.*kMember)(arguments...);
}

double rankOf(std::size_t n, double alpha, double delta) {
  return CoverageLaw::of(n, {alpha, delta}).rank;
}

}  // namespace

COVERSET_UNIT(diagnostics_coverage_law) {
  expose<&rankOf>("coverageRank(n, alpha, delta)");
  expose<&ask<&CoverageLaw::mean>>("coverageMean(n, rank)");
  expose<&ask<&CoverageLaw::standardDeviation>>("coverageDeviation(n, rank)");
  expose<&ask<&CoverageLaw::density, double>>("coverageDensity(n, rank, coverage)");
  expose<&ask<&CoverageLaw::cdf, double>>("coverageCdf(n, rank, coverage)");
  expose<&ask<&CoverageLaw::quantile, double>>("coverageQuantile(n, rank, level)");
  expose<&ask<&CoverageLaw::coveredCounts, std::size_t>>("coveredCounts(n, rank, tests)");
  expose<&calibrationSize>("calibrationSize(alpha, tolerance, confidence)");
}

}  // namespace coverset::embind
