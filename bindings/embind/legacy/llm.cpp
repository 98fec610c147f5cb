#include "coverset/llm/claims.h"
#include "coverset/risk/error_rate.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

using Marks = std::span<const std::uint8_t>;

// Returns the threshold, and writes how many answers would likely do if it is infinite.
double certify(Values confidences, Marks wrong, double maxError, double delta, std::size_t groups,
               std::int64_t seed, Output likelyNeeded) {
  const RankedAnswers answers(confidences, wrong);
  const ErrorLimit limit = ErrorLimit{maxError, delta}.forOneOf(groups);
  const Cutoff cutoff = certifyErrorRate(answers, limit, drawFor(answers, seed));
  likelyNeeded[0] = cutoff.answered == 0 ? answersLikelyNeeded(answers, limit) : 0;
  return cutoff.confidence;
}

double forBoundedSets(double size, double missed, double alpha, double delta) {
  return examplesForBoundedSets(size, missed, {alpha, delta});
}

// Writes the fields of each cutoff in turn, and returns how many numbers that is.
std::size_t curve(Values confidences, Marks wrong, Output out) {
  std::size_t used = 0;
  for (const Cutoff& cutoff : errorCurve(RankedAnswers(confidences, wrong), out.size() / 3)) {
    out[used++] = cutoff.confidence;
    out[used++] = cutoff.answered;
    out[used++] = cutoff.wrong;
  }
  return used;
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_llm) {
  expose<&certify>("certifyErrorRate");
  expose<&forBoundedSets>("examplesForBoundedSets");
  expose<&curve>("errorCurve");
  expose<&claimScores>("claimScores");
}

}  // namespace coverset::embind::legacy
