#include "coverset/sets/sides.h"

namespace coverset {

Names namesOf(Sides) {
  static constexpr std::array kNames{"symmetric", "equal-tailed", "lower", "upper"};
  return kNames;
}

std::span<const Side> BandShape::scored() const {
  static constexpr std::array kTerms{Side::kBoth, Side::kLower, Side::kUpper};
  const std::size_t first = sides == Sides::kSymmetric ? 0 : sides == Sides::kUpper ? 2 : 1;
  return std::span(kTerms).subspan(first, sides == Sides::kEqualTailed ? 2 : 1);
}

void BandShape::state(Archive& archive) {
  archive.field("sides", sides);
  archive.field("range", range);
}

EndThresholds::EndThresholds(const Calibration& calibration, Sides sides, const Query& query,
                             std::size_t rows) {
  (sides == Sides::kUpper ? upper : lower) = calibration.thresholds(query, rows);
  if (sides == Sides::kSymmetric) upper = lower;
  if (sides == Sides::kEqualTailed) upper = calibration.thresholds(query, rows, 1);
}

}  // namespace coverset
