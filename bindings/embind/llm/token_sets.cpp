#include "coverset/llm/token_sets.h"

#include "calibration/query.h"

namespace coverset::embind {
namespace {

// The block is scratch, so the logits may be turned into probabilities where they are.
ClassRows rowsOf(Matrix<float> logits) { return ClassRows::logits(logits).overwritable(); }

TokenSets create(std::size_t vocabularySize, bool nonEmpty) {
  return TokenSets(vocabularySize, {nonEmpty});
}

double score(Matrix<float> logits, std::int32_t token) {
  double found = 0;
  TokenSets::score(rowsOf(logits), {&token, 1}, {&found, 1});
  return found;
}

std::size_t predict(const TokenSets& method, Matrix<float> logits, const Query& query,
                    bool forSampling, Flags bits, std::span<float> keys) {
  return method.predictInto(rowsOf(logits), query, forSampling, bits, keys);
}

}  // namespace

COVERSET_UNIT(llm_token_sets) {
  COVERSET_USES(calibration_calibrated);
  Class<TokenSets, Calibrated>("TokenSets")
      .restorable()
      .factory<&create>("create(vocabularySize, nonEmpty)")
      .factory<&score>("score(logits, token)")
      .method<&predict>("predict(logits, query, forSampling, bits, keys)");
}

}  // namespace coverset::embind
