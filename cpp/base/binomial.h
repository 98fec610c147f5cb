// Exact binomial tails. They also give the Beta law at whole parameters:
// P(Beta(k, n + 1 - k) <= x) = P(Binomial(n, x) >= k).
#pragma once

#include <cstddef>

#include "coverset/base/views.h"

namespace coverset {

// P(X = k) and P(X <= k) for X ~ Binomial(n, p). binomialCdf(1, 3, 0.5) = 0.5.
// The tail is summed term by term, in O(sqrt n): Eigen's continued fraction for the incomplete
// beta function stops too early at large n.
double binomialMass(double k, double n, double p);
double binomialCdf(double k, double n, double p);

// The largest k with P(X <= k) <= tail, or -1, for p and tail inside (0, 1). It is in O(sqrt n) and
// takes no logarithm, whose tables every app would download. binomialQuantile(0.5, 3, 0.5) = 1.
double binomialQuantile(double tail, double n, double p);

// The p at which P(X <= k) falls to `tail`: the Clopper-Pearson upper bound. It is 1 at k = n.
double binomialUpperBound(double k, double n, double tail);

// The two-sided Clopper-Pearson interval for k successes in n trials.
Range binomialInterval(double k, double n, double confidence);

}  // namespace coverset
