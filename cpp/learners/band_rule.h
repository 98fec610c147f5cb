// Ways to turn a forecast into a band for calibration, and the search for the tightest.
#pragma once

#include "coverset/learners/forest.h"

namespace coverset {

// What a fitted model says of some rows. Either distribution may be absent.
struct Forecast {
  enum Source : std::uint32_t {
    kTargets,
    kErrors,
    // The forest in the place of `errors` was grown on the targets. Between two modes the center
    // wanders, and errors would blur them.
    kModes,
  };

  Column centers;
  // From a forest of the targets themselves, which keeps their bounds and repeated values.
  ForestPrediction targets;
  // From a forest of the centers' errors.
  ForestPrediction errors;

  bool has(std::uint32_t source) const {
    return !(source == kTargets ? targets : errors).outcomes.empty();
  }
  OutcomeDistribution distribution(std::uint32_t source, std::size_t row) const {
    if (source == kTargets) return targets.distribution(row);
    return errors.distribution(row, source == kErrors ? centers[row] : 0);
  }
};

struct Band {
  double lower;
  double upper;
  double scale;
};

struct BandRule {
  enum Shape : std::uint32_t {
    // The center alone: split conformal.
    kCenter,
    // The center, scaled by the spread around it.
    kSpread,
    // The quantiles at miss / 2 and 1 - miss / 2.
    kQuantiles,
    // The shortest interval that misses `miss` of the mass.
    kShortest,
  };

  std::uint32_t shape = kCenter;
  std::uint32_t source = Forecast::kTargets;
  double miss = 0;
  // The scale is the band's width, or the spread, plus this. With 0, every row has the scale 1.
  double floor = 0;

  // The band, with its width or the spread as the scale.
  Band outline(const Forecast& forecast, std::size_t row) const;
  Band withFloor(Band band) const {
    return {band.lower, band.upper, floor > 0 ? band.scale + floor : 1};
  }
  void state(Archive& archive) { archive(shape, source, miss, floor); }
};

// Among the shapes from `first` to `last`, the rule with the narrowest calibrated intervals.
// `forecast` must be out of bag, and `y` of order 1.
BandRule chooseBandRule(const Forecast& forecast, Values y, double alpha, std::uint32_t first,
                        std::uint32_t last);

struct DensityRule {
  std::uint32_t source = Forecast::kTargets;
  Smoothing smoothing;
  // The log likelihood of the rows that it was chosen on. Not saved.
  double fit = -kInfinity;

  void state(Archive& archive) {
    archive(source, smoothing.bySlice, smoothing.bySpread, smoothing.floor);
  }
};

// The smoothing under which `y` is likeliest.
DensityRule chooseDensityRule(const Forecast& forecast, std::uint32_t source, Values y);

}  // namespace coverset
