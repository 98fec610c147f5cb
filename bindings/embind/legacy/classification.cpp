#include "coverset/base/probabilities.h"
#include "coverset/classification/class_sets.h"
#include "coverset/sets/candidates.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

// The fields of a ClassScore, in order.
ClassScore unpack(Values fields) {
  return {static_cast<ClassMethod>(static_cast<int>(fields[0])),
          fields[1] != 0,
          static_cast<std::uint64_t>(static_cast<std::int64_t>(fields[2])),
          fields[3],
          fields[4],
          static_cast<TopClass>(static_cast<int>(fields[5])),
          fields[6] != 0};
}

template <class T>
void toProbabilities(Matrix<T> values, bool logits) {
  if (logits) return softmaxRows(values);
  requireProbabilities<T>({values.data, values.rows, values.columns});
}

template <class T>
void ofLabels(Values score, Matrix<const T> probabilities, Indices labels, Output out) {
  labelScores(unpack(score), probabilities, labels, out);
}

template <class T>
void ofClasses(Values score, Matrix<const T> probabilities, bool allowForRounding,
               Matrix<double> out) {
  classScores(unpack(score), probabilities, out);
  if (allowForRounding) discountRounding(unpack(score), out.flat());
}

template <class T>
std::size_t sets(Values score, Matrix<const T> probabilities, Matrix<const double> thresholds,
                 bool nonEmpty, bool allowForRounding, Flags bits, std::span<T> keys) {
  return classSets(unpack(score), probabilities, thresholds, {nonEmpty, allowForRounding}, bits,
                   keys);
}

void publish(Values score, Values scores, Output out) {
  const ClassScore kind = unpack(score);
  for (std::size_t i = 0; i < scores.size(); ++i) out[i] = publishedScore(kind, scores[i]);
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_classification) {
  expose<&toProbabilities<float>>("toProbabilities32");
  expose<&toProbabilities<double>>("toProbabilities64");
  expose<&ofLabels<float>>("labelScores32");
  expose<&ofLabels<double>>("labelScores64");
  expose<&ofClasses<float>>("classScores32");
  expose<&ofClasses<double>>("classScores64");
  expose<&sets<float>>("classSets32");
  expose<&sets<double>>("classSets64");
  expose<&publish>("publishClassScores");
  expose<&secondOfTwo>("secondOfTwo");
  expose<&withRemainder>("withRemainder");
  expose<&widenHalves>("widenHalves");
  expose<&requireCandidateScores>("checkCandidateScores");
  expose<&candidateSets>("candidateSets");
  expose<&countMembers>("countMembers");
}

}  // namespace coverset::embind::legacy
