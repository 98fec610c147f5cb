// Whether a search has seen all of a density that it knows only at the points that it probed.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// The mass that a search may leave unaccounted for, and so the coverage that it may lose.
double massTolerance(double alpha);

// The densities that scores of -log density stand for. A pole counts as 0, as it has no width.
void heightsOf(Values scores, Output heights);
// The same in a third of the time, to a float's precision: enough for a mass, but not for its
// error. `heights` must be another array.
void roughHeightsOf(Values scores, Output heights);

// The trapezoid rule over sorted points.
double trapezoid(Values points, Values heights);
// The two estimates from every other point, whose mean that is. They agree on a density that the
// points resolve.
Range alternateMasses(Values points, Values heights);

void addScaled(Values heights, double factor, Output sums);

// The trapezoid rule, with its error.
struct Integral {
  Integral(Values points, Values heights);

  // Whether interval i has more than its share of the error.
  [[nodiscard]] bool rough(std::size_t i) const { return errors[i] * errors.size() > error; }

  double mass;
  // An estimate for each interval, and their sum.
  std::vector<double> errors;
  double error = 0;
};

// What is known of the density that a score comes from.
struct MassCheck {
  enum class Kind { kNoDensity, kNormalized, kUnnormalized };
  enum class Next {
    kStop,
    // Split the intervals whose error is large.
    kMeasureBetter,
    // Make the whole grid finer.
    kLookCloser,
  };

  // The check once `least` is the lowest score seen. A density whose peak is 1 has plainly been
  // written without its constant.
  [[nodiscard]] MassCheck given(double least) const;
  // `cell` is the length or area of a cell of the even grid.
  [[nodiscard]] Next next(double mass, double error, double cell) const;
  // The largest cell that feels every mode as high as calibration has seen, unless it is too light
  // to matter. 0 while mass is missing.
  [[nodiscard]] double cellNeeded(double mass) const;
  [[nodiscard]] bool addsUp(double mass) const;
  // Whether a search that has ended left mass unfound.
  [[nodiscard]] bool missed(double mass, double error, double cell, double least) const;

  Kind kind = Kind::kNoDensity;
  double tolerance = 0;
  // The score that only a share `tolerance` of the calibration scores are below. Without a known
  // total, these are the only sign of how narrow a mode can be.
  double densest = kInfinity;
};

}  // namespace coverset
