#include "coverset/llm/claim_filter.h"

#include "coverset/base/error.h"
#include "coverset/sets/score_conformal.h"

namespace coverset {

ClaimFilter ClaimFilter::calibrate(const CheckedClaims& responses, Level level,
                                   const Conditions& conditions) {
  ClaimFilter method;
  method.calibrateOn(score(responses), conditions, level);
  return method;
}

Array<double> ClaimFilter::score(const CheckedClaims& responses) {
  const auto [confidences, correct, starts] = responses;
  requireLength("correct", correct.size(), confidences.size());
  requireFinite("confidences", confidences);
  Array<double> scores(ScoredCandidates{confidences, starts}.checkedRows());
  for (std::size_t response = 0; response < scores.size(); ++response) {
    double highest = -kInfinity;
    for (auto claim = starts[response]; claim < starts[response + 1]; ++claim) {
      if (correct[claim] == 0 && confidences[claim] > highest) highest = confidences[claim];
    }
    scores[response] = highest;
  }
  return scores;
}

std::vector<std::int32_t> ClaimFilter::filter(Values confidences, const Query& query) const {
  requireFinite("confidences", confidences);
  const double cut = threshold(query);
  std::vector<std::int32_t> kept;
  for (std::size_t claim = 0; claim < confidences.size(); ++claim) {
    if (confidences[claim] > cut) kept.push_back(static_cast<std::int32_t>(claim));
  }
  return kept;
}

}  // namespace coverset
