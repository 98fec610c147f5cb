#include "coverset/sets/score_conformal.h"

#include "coverset/base/error.h"
#include "coverset/base/pick.h"

namespace coverset {

ScoreConformal ScoreConformal::calibrate(Values scores, Level level, const Conditions& conditions) {
  ScoreConformal method;
  method.calibrateOn(Array<double>(scores), conditions, level);
  return method;
}

std::size_t ScoreConformal::predictInto(const ScoredCandidates& rows, const Query& query,
                                        Flags bits, Output keys) const {
  requireLength("the bits", bits.size(), (rows.scores.size() + 7) / 8);
  requireLength("the keys", keys.size(), rows.scores.size() + simd::kSpareKeys);
  const RowThresholds thresholds = calibration().thresholds(query, rows.checkedRows());
  return candidateSets(rows, thresholds, bits, keys);
}

LabelSets ScoreConformal::predict(const ScoredCandidates& rows, const Query& query) const {
  std::vector<std::int32_t> starts(rows.checkedRows() + 1);
  for (std::size_t row = 0; row < starts.size(); ++row) starts[row] = rows.start(row);
  return LabelSets::written<double>(std::move(starts), [&](Flags bits, Output keys) {
    return predictInto(rows, query, bits, keys);
  });
}

void ScoreConformal::pValues(const ScoredCandidates& rows, const Query& query, Output out) const {
  const std::size_t count = rows.checkedRows();
  rows.requireScores();
  const Array<std::int32_t> groups = calibration().groupsOf(query, count);
  requireWeights(query.weights);
  requireLength("the p-values", out.size(), rows.scores.size());
  if (query.basis.columns > 0) {
    // Copying a basis row for each candidate could take far more memory than the input.
    for (std::size_t row = 0; row < count; ++row) {
      Query own = query;
      if (!groups.empty()) own.groups = Codes(Indices(&groups[row], 1));
      if (!query.weights.empty()) own.weights = query.weights.subspan(row, 1);
      own.basis = {query.basis.row(row).data(), 1, query.basis.columns};
      const std::size_t first = rows.start(row);
      const std::size_t size = rows.start(row + 1) - first;
      calibration().pValues(own, {rows.scores.data() + first, 1, size},
                            {out.data() + first, 1, size});
    }
    return;
  }
  // Each candidate is asked about as a row of its own.
  const bool alike = groups.empty() && query.weights.empty();
  Array<std::int32_t> rowOf(alike ? 0 : rows.scores.size());
  for (std::size_t row = 0; !alike && row < count; ++row) {
    std::fill(rowOf.data() + rows.start(row), rowOf.data() + rows.start(row + 1), row);
  }
  Array<std::int32_t> ownGroups;
  Array<double> ownWeights;
  if (!groups.empty()) ownGroups = pickRows<std::int32_t>(groups, rowOf);
  if (!query.weights.empty()) ownWeights = pickRows(query.weights, rowOf);
  calibration().pValues({.groups = Codes(ownGroups), .weights = ownWeights},
                        {rows.scores.data(), rows.scores.size(), 1}, {out.data(), out.size(), 1});
}

}  // namespace coverset
