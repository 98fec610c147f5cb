#include "coverset/llm/token_sets.h"

#include "coverset/base/error.h"
#include "coverset/classification/class_sets.h"

namespace coverset {
namespace {

constexpr ClassScore kTokenScore{.method = ClassMethod::kLac};

}  // namespace

TokenSets::TokenSets(std::size_t vocabularySize, TokenOptions options)
    : vocabularySize_(vocabularySize), options_(options) {
  if (vocabularySize < 1 || vocabularySize > kMostColumns) {
    refuse("vocabularySize", "must be from 1 to 2000000", vocabularySize);
  }
}

TokenSets TokenSets::calibrate(const ClassRows& logits, Indices tokens, Level level,
                               TokenOptions options, const Conditions& conditions) {
  Array<double> scores(logits.rows());
  score(logits, tokens, scores);
  return ofScores(scores, logits.columns(), level, options, conditions);
}

TokenSets TokenSets::ofScores(Values scores, std::size_t vocabularySize, Level level,
                              TokenOptions options, const Conditions& conditions) {
  TokenSets method(vocabularySize, options);
  requireWithin("scores", scores, {-1.001, 0});
  method.calibrateOn(Array<double>(scores), conditions, level);
  return method;
}

void TokenSets::score(const ClassRows& logits, Indices tokens, Output scores) {
  requireLength("tokens", tokens.size(), logits.rows());
  requireLength("the scores", scores.size(), logits.rows());
  requireIndices("tokens", tokens, logits.columns());
  Array<float> room;
  labelScores(kTokenScore, logits.asProbabilities(room), tokens, scores);
}

std::size_t TokenSets::predictInto(const ClassRows& logits, const Query& query, bool forSampling,
                                   Flags bits, std::span<float> keys) const {
  const std::size_t candidates = logits.rows() * vocabularySize_;
  requireLength("the bits", bits.size(), (candidates + 7) / 8);
  requireLength("the keys", keys.size(), candidates + simd::kSpareKeys);
  if (candidates == 0) return 0;
  if (logits.columns() != vocabularySize_) {
    refuseAs("shape-mismatch", "logits", "must have a column for each token of the vocabulary",
             logits.columns());
  }
  const RowThresholds thresholds = calibration().thresholds(query, logits.rows());
  Array<float> room;
  return classSets(kTokenScore, logits.asProbabilities(room), thresholds.matrix(),
                   {.nonEmpty = options_.nonEmpty || forSampling}, bits, keys);
}

LabelSets TokenSets::predict(const ClassRows& logits, const Query& query) const {
  return LabelSets::written<float>(LabelSets::evenStarts(logits.rows(), vocabularySize_),
                                   [&](Flags bits, std::span<float> keys) {
                                     return predictInto(logits, query, false, bits, keys);
                                   });
}

void TokenSets::publish(Output scores) const {
  for (double& value : scores) value = publishedScore(kTokenScore, value);
}

void TokenSets::state(Archive& archive) {
  archive.count("vocabularySize", vocabularySize_, kMostColumns);
  archive.require(vocabularySize_ > 0, "vocabularySize");
  archive.field("nonEmpty", options_.nonEmpty);
  calibrationState(archive);
}

}  // namespace coverset
