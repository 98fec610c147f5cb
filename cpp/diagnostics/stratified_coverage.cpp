#include "coverset/diagnostics/stratified_coverage.h"

#include "coverset/base/error.h"
#include "coverset/calibration/rank.h"

namespace coverset {
namespace {

SetOutcomes blankOutcomes(std::size_t rows, std::size_t outcomes, double alpha) {
  requireLevel({alpha});
  requireLength("y", outcomes, rows);
  const std::vector<std::uint8_t> flags(rows);
  return {alpha, flags, std::vector<double>(rows), flags, {}};
}

StratifiedCoverage summarizeStrata(const SetOutcomes& outcomes, Indices codes, std::size_t count,
                                   double confidence) {
  const auto& [alpha, covered, sizes, empty, scores] = outcomes;
  if (!(confidence > 0 && confidence < 1)) {
    refuseOption("confidence", "must be above 0 and below 1", confidence);
  }
  requireLength("sizes", sizes.size(), covered.size());
  requireLength("empty", empty.size(), covered.size());
  if (!scores.empty()) requireLength("intervalScores", scores.size(), covered.size());
  requireLength("groups", codes.size(), covered.size());
  requireIndices("groups", codes, count);
  std::vector<double> totals(count * kTotalColumns);
  addOutcomes({covered, sizes, empty, scores, codes}, {totals.data(), count, kTotalColumns});
  std::vector<bool> seen(count);
  for (const std::int32_t code : codes) seen[code] = true;

  StratifiedCoverage result;
  std::vector<double> coverages;
  for (std::size_t code = 0; code < count; ++code) {
    if (!seen[code]) continue;
    const Summary summary =
        summarize({&totals[code * kTotalColumns], 1, kTotalColumns}, confidence);
    result.strata.push_back(summary);
    result.codes.push_back(static_cast<std::int32_t>(code));
    coverages.push_back(summary.coverage);
  }
  static_cast<Unevenness&>(result) = unevenness(coverages, alpha);
  return result;
}

}  // namespace

SetOutcomes SetOutcomes::of(const Intervals& sets, Values y, double alpha) {
  SetOutcomes outcomes = blankOutcomes(sets.size(), y.size(), alpha);
  outcomes.empty = sets.empty;
  outcomes.intervalScores.resize(y.size());
  intervalsContain({sets.lower, sets.upper, sets.empty}, y, outcomes.covered);
  intervalSizes(sets.lower, sets.upper, outcomes.sizes);
  coverset::intervalScores(sets.lower, sets.upper, y, alpha, outcomes.intervalScores);
  return outcomes;
}

SetOutcomes SetOutcomes::of(const LabelSets& sets, Indices y, double alpha) {
  SetOutcomes outcomes = blankOutcomes(sets.size(), y.size(), alpha);
  for (std::size_t row = 0; row < y.size(); ++row) {
    outcomes.covered[row] = sets.contains(row, y[row]);
    outcomes.sizes[row] = sets.at(row).size();
    outcomes.empty[row] = sets.at(row).empty();
  }
  return outcomes;
}

StratifiedCoverage coverageByGroup(const SetOutcomes& outcomes, const Groups& groups,
                                   double confidence) {
  return summarizeStrata(outcomes, groups.codes.view(), groups.labels.size(), confidence);
}

StratifiedCoverage coverageAlong(const SetOutcomes& outcomes, Values values, std::size_t bins,
                                 double confidence) {
  std::vector<std::int32_t> codes(outcomes.covered.size());
  const std::vector<double> ends = stratify(values, bins, codes);
  StratifiedCoverage result = summarizeStrata(outcomes, codes, ends.size() / 2, confidence);
  for (std::size_t i = 0; i < ends.size(); i += 2) result.ranges.push_back({ends[i], ends[i + 1]});
  return result;
}

StratifiedCoverage coverageBySize(const SetOutcomes& outcomes, std::size_t bins,
                                  double confidence) {
  return coverageAlong(outcomes, outcomes.sizes, bins, confidence);
}

}  // namespace coverset
