// How far an outcome lies outside a band, in units of a scale:
//
//   max(lower - y, y - upper) / scale
//
// This is the CQR score (Romano et al. 2019). With lower = upper it is the absolute residual of
// split conformal. The band [0, 4] gives y = 5 the score 1, and y = 2 the score -2.
//
// The kernels check values as they go, so after a refusal their outputs hold nothing of use. An
// output may not be one of the inputs.
//
// Scores round upward, so an outcome that ties with the threshold is inside the bounds in floating
// point, and whole numbers stay whole.
#pragma once

#include "coverset/sets/intervals.h"

namespace coverset {

struct Bands {
  // May cross. For point predictions, pass them as both.
  Values lower;
  Values upper;
  // Empty for a scale of 1.
  Values scales = {};

  static Bands around(Values predictions, Values scales = {}) {
    return {predictions, predictions, scales};
  }
};

// What a refusal calls point predictions, and scales.
struct BandFields {
  const char* points = "predictions";
  const char* scales = "scales";
};

// Which terms of the score count: both, only lower - y, or only y - upper.
enum class Side { kBoth, kLower, kUpper };

void bandScores(const Bands& bands, Values y, Side side, Range range, Output scores,
                BandFields fields = {});

// The scales of scaled CQR: max(|upper - lower|, floor). With a floor of 0, a flat band takes
// fallbackScale, since dividing by next to nothing would let such rows set a vast threshold.
void bandWidths(Values lower, Values upper, double floor, Output scales);

// One end of the intervals below, the lower or the upper, moved into the range.
void bandEnds(const Bands& bands, PerRow thresholds, Side side, Range range, Output ends);

// The outcomes in the range whose score on each side is at most that side's threshold. Returns
// the number of empty intervals.
std::size_t bandIntervals(const Bands& bands, PerRow lowerThresholds, PerRow upperThresholds,
                          Range range, const IntervalsOut& out, BandFields fields = {});

}  // namespace coverset
