// Ways to turn a forecast into a band for calibration, and the search for the tightest.
#pragma once

#include "coverset/learners/forest.h"
#include "coverset/learners/packed_model.h"

namespace coverset {

// What a fitted model says of some rows. Either distribution may be absent.
struct Forecast {
  enum Source : std::uint8_t {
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

  bool has(Source source) const {
    return !(source == kTargets ? targets : errors).outcomes.empty();
  }
  OutcomeDistribution distribution(Source source, std::size_t row) const {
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
  enum Shape : std::uint8_t {
    // The center alone: split conformal.
    kCenter,
    // The center, scaled by the spread around it.
    kSpread,
    // The quantiles at miss / 2 and 1 - miss / 2.
    kQuantiles,
    // The shortest interval that misses `miss` of the mass.
    kShortest,
  };

  Shape shape = kCenter;
  Forecast::Source source = Forecast::kTargets;
  double miss = 0;
  // The scale is the band's width, or the spread, plus this. With 0, every row has the scale 1.
  double floor = 0;

  // The band, with its width or the spread as the scale.
  Band outline(const Forecast& forecast, std::size_t row) const;
  Band withFloor(Band band) const {
    return {band.lower, band.upper, floor > 0 ? band.scale + floor : 1};
  }
  void state(Archive& archive) {
    wideChoice(archive, shape, kShortest);
    wideChoice(archive, source, Forecast::kModes);
    archive(miss, floor);
  }
};

// Among the shapes from `first` to `last`, the rule with the narrowest calibrated intervals.
// `forecast` must be out of bag, and `y` of order 1.
BandRule chooseBandRule(const Forecast& forecast, Values y, double alpha, BandRule::Shape first,
                        BandRule::Shape last);

struct DensityRule {
  Forecast::Source source = Forecast::kTargets;
  Smoothing smoothing;
  // The log likelihood of the rows that it was chosen on. Not saved.
  double fit = -kInfinity;

  void state(Archive& archive) {
    wideChoice(archive, source, Forecast::kModes);
    archive(smoothing.bySlice, smoothing.bySpread, smoothing.floor);
  }
};

// The smoothing under which `y` is likeliest.
DensityRule chooseDensityRule(const Forecast& forecast, Forecast::Source source, Values y);

}  // namespace coverset
