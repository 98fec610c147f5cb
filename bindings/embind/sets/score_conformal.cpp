#include "coverset/sets/score_conformal.h"

#include "calibration/query.h"

namespace coverset::embind {
namespace {

std::size_t predict(const ScoreConformal& method, Values scores, Indices starts,
                    std::size_t columns, const Query& query, Flags bits, Output keys) {
  return method.predictInto({scores, starts, columns}, query, bits, keys);
}

void pValues(const ScoreConformal& method, Values scores, Indices starts, const Query& query,
             Output out) {
  method.pValues({scores, starts}, query, out);
}

}  // namespace

COVERSET_UNIT(sets_score_conformal) {
  COVERSET_USES(calibration_calibrated);
  Class<ScoreConformal, Calibrated>("ScoreConformal")
      .restorable()
      .method<&predict>("predict(scores, starts, columns, query, bits, keys)")
      .method<&pValues>("pValues(scores, starts, query, out)");
}

}  // namespace coverset::embind
