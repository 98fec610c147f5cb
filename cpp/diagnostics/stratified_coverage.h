// Coverage within parts of the test rows. The promise is an average, and these show what it hides.
//
//   const auto outcomes = SetOutcomes::of(intervals, y, 0.1);
//   const StratifiedCoverage byAge = coverageAlong(outcomes, ages);
#pragma once

#include "coverset/base/labels.h"
#include "coverset/diagnostics/strata.h"
#include "coverset/sets/intervals.h"
#include "coverset/sets/label_sets.h"
#include "coverset/sets/summary.h"

namespace coverset {

// How each set did against its outcome. `covered` is also what backtest and worstSlab take.
struct SetOutcomes {
  // `alpha` is the miss rate that the sets were made for.
  static SetOutcomes of(const Intervals& sets, Values y, double alpha);
  static SetOutcomes of(const LabelSets& sets, Indices y, double alpha);

  double alpha = 0.1;
  std::vector<std::uint8_t> covered;
  std::vector<double> sizes;
  std::vector<std::uint8_t> empty;
  // Only for intervals.
  std::vector<double> intervalScores;
};

struct StratifiedCoverage : Unevenness {
  std::vector<Summary> strata;
  // For strata of a number, the values that each holds: see `stratify`.
  std::vector<Range> ranges;
  // For groups or classes, the code of each stratum. A code that no row has gets no stratum.
  std::vector<std::int32_t> codes;
};

// `confidence` is the level of each coverageInterval. For coverage by class, pass y as the codes.
StratifiedCoverage coverageByGroup(const SetOutcomes& outcomes, const Groups& groups,
                                   double confidence = 0.95);
// In at most `bins` ranges of a number, such as a feature.
StratifiedCoverage coverageAlong(const SetOutcomes& outcomes, Values values, std::size_t bins = 10,
                                 double confidence = 0.95);
// Among small and large sets.
StratifiedCoverage coverageBySize(const SetOutcomes& outcomes, std::size_t bins = 10,
                                  double confidence = 0.95);

}  // namespace coverset
