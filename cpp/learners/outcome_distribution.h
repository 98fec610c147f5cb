#pragma once

#include "coverset/base/views.h"

namespace coverset {

// One row's predictive distribution: `shares`, summing to 1, on `offset + values`, which increase.
struct OutcomeDistribution {
  std::span<const float> shares;
  Values values;
  double offset = 0;

  // The quantile at each of the increasing `levels`.
  void quantiles(Values levels, Output result) const;

  // The mean distance from `center`.
  double spread(double center) const;

  // The shortest interval that holds `mass`.
  Range shortestInterval(double mass) const;
};

// Smooths a distribution into a mixture of normals with equal weights. Each sits on one slice of
// the mass and is about as wide as the slice, so sharp modes stay sharp and tails stay wide.
struct Smoothing {
  static constexpr std::size_t kComponents = 16;

  // A component's sd: `bySlice` slice widths, plus `bySpread` of the row's spread, plus `floor`.
  double bySlice = 1;
  double bySpread = 0.2;
  double floor = 0;

  // The quantiles at the edges and the middle of every slice.
  static constexpr std::size_t kSlicePoints = 2 * kComponents + 1;
  static void slice(const OutcomeDistribution& distribution, Output slices);

  // Writes the means, then the standard deviations.
  void mixture(Values slices, Output result) const;
};

// The density at `y` of a mixture that `Smoothing` wrote.
double mixtureDensity(Values mixture, double y);

// Its mass between each pair of neighbouring `edges`.
void mixtureBinMasses(Values mixture, Values edges, Output result);

}  // namespace coverset
