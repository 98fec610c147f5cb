// How coverage varies from one calibration set to the next. With n scores that have no ties and a
// threshold at rank k, it is Beta(k, n + 1 - k) (Vovk 2012). At n = 9 and alpha 0.1, k is 9, and
// the chance of covering at most x is x^9.
#pragma once

#include <vector>

#include "coverset/base/views.h"
#include "coverset/calibration/rank.h"

namespace coverset {

// At rank n + 1 the set is everything, and all the mass is at 1.
struct CoverageLaw {
  double n;
  double rank;

  static CoverageLaw of(std::size_t n, Level level);

  [[nodiscard]] double mean() const { return rank / (n + 1); }
  [[nodiscard]] double standardDeviation() const;
  [[nodiscard]] double density(double coverage) const;
  [[nodiscard]] double cdf(double coverage) const;
  [[nodiscard]] double quantile(double level) const;

  // The chance that 0, 1, ... of so many test points are covered: the beta-binomial law.
  [[nodiscard]] std::vector<double> coveredCounts(std::size_t tests) const;
};

// The least n from which on coverage is within `tolerance` of 1 - alpha with this confidence.
double calibrationSize(double alpha, double tolerance, double confidence);

}  // namespace coverset
