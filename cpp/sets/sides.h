// Which ends of an interval are calibrated, and how alpha is divided between them.
#pragma once

#include "coverset/calibration/calibration.h"
#include "coverset/sets/band.h"

namespace coverset {

// kEqualTailed misses at most alpha / 2 on each side. kLower and kUpper name the end that is
// finite.
enum class Sides { kSymmetric, kEqualTailed, kLower, kUpper };
Names namesOf(Sides);

struct BandShape {
  Sides sides = Sides::kSymmetric;
  // The values that y can take. Intervals are cut to it.
  Range range = {};

  // The terms that are scored, one for each side of the calibration.
  [[nodiscard]] std::span<const Side> scored() const;
  void state(Archive& archive);
};

// An end that is not calibrated has an infinite threshold.
struct EndThresholds {
  EndThresholds(const Calibration& calibration, Sides sides, const Query& query, std::size_t rows);

  RowThresholds lower;
  RowThresholds upper;
};

}  // namespace coverset
