// Conformal prediction with the caller's own score, over any candidates. Higher scores are worse,
// and may be infinite. Scores of 1, 2, ..., 99 at alpha 0.1 keep the candidates that score 90 or
// less.
#pragma once

#include "coverset/calibration/calibrated.h"
#include "coverset/sets/candidates.h"
#include "coverset/sets/label_sets.h"
#include "coverset/sets/polygon_search.h"
#include "coverset/sets/region_search.h"

namespace coverset {

class ScoreConformal : public Calibrated {
 public:
  static constexpr const char* kKind = "ScoreConformal";

  ScoreConformal() = default;

  // Calibrates on the score of each example's true outcome.
  static ScoreConformal calibrate(Values scores, Level level = {},
                                  const Conditions& conditions = {});

  [[nodiscard]] LabelSets predict(const ScoredCandidates& rows, const Query& query = {}) const;
  // The same as simd::MemberWriter writes it.
  std::size_t predictInto(const ScoredCandidates& rows, const Query& query, Flags bits,
                          Output keys) const;

  // Every outcome in the range whose `score(y, row)` is within the threshold.
  template <class Score>
  [[nodiscard]] SearchedRegions predictRegions(std::size_t rows, Score score,
                                               LineSearchOptions search, Range range = {},
                                               const Query& query = {}) const {
    return RegionSearch(*this, query, rows, Searched::kScore, search, range).run(score);
  }
  // The same for a `score(x, y, row)` over the plane.
  template <class Score>
  [[nodiscard]] Polygons predictPolygons(std::size_t rows, Score score, PlaneSearchOptions search,
                                         const Query& query = {}) const {
    return PolygonSearch(*this, query, rows, Searched::kScore, search).run(score);
  }

  // The p-value of each candidate. For one score a row, use the calibration's own.
  void pValues(const ScoredCandidates& rows, const Query& query, Output out) const;

  void state(Archive& archive) override { calibrationState(archive); }
};

}  // namespace coverset
