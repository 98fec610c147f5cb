#include "coverset/llm/claim_filter.h"

#include "coverset/base/error.h"
#include "coverset/base/simd/vector.h"
#include "coverset/sets/score_conformal.h"

namespace coverset {

ClaimFilter ClaimFilter::calibrate(const CheckedClaims& responses, Level level,
                                   const Conditions& conditions) {
  ClaimFilter method;
  method.calibrateOn(score(responses), conditions, level);
  return method;
}

[[gnu::flatten]] Array<double> ClaimFilter::score(const CheckedClaims& responses) {
  const auto [confidences, correct, starts] = responses;
  requireLength("correct", correct.size(), confidences.size());
  requireFinite("confidences", confidences);
  Array<double> scores(ScoredCandidates{confidences, starts}.checkedRows());
  for (std::size_t response = 0; response < scores.size(); ++response) {
    // Vectors choose without a branch, which would be mispredicted for every false claim.
    simd::F64x2 highest = simd::splat(-kInfinity);
    for (auto claim = starts[response]; claim < starts[response + 1]; ++claim) {
      static constexpr std::array kCeilings{kInfinity, -kInfinity};
      const simd::F64x2 ceiling = simd::splat(kCeilings[correct[claim] != 0]);
      highest = simd::max(highest, simd::min(simd::splat(confidences[claim]), ceiling));
    }
    scores[response] = highest[0];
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
