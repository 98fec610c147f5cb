// Sets of next tokens over a whole vocabulary. The promise is for each token, not for a text. A
// token's score is 1 - its probability, so a set is every token at or above one probability. Of 9
// steps at alpha 0.1, that is the least probability that a true token had.
//
// Rows are always taken in single precision, so that one scores alike however it is passed.
#pragma once

#include "coverset/base/class_rows.h"
#include "coverset/calibration/calibrated.h"
#include "coverset/sets/label_sets.h"

namespace coverset {

struct TokenOptions {
  // Put the most likely token in a set that would be empty.
  bool nonEmpty = false;
};

class TokenSets : public Calibrated {
 public:
  static constexpr const char* kKind = "TokenSets";

  explicit TokenSets(std::size_t vocabularySize = 1, TokenOptions options = {});

  // `logits` has a row for each position of the reference texts, and `tokens` what came next.
  static TokenSets calibrate(const ClassRows& logits, Indices tokens, Level level = {},
                             TokenOptions options = {}, const Conditions& conditions = {});
  // The same from what `score` gave, for steps whose logits are too many to keep.
  static TokenSets ofScores(Values scores, std::size_t vocabularySize, Level level = {},
                            TokenOptions options = {}, const Conditions& conditions = {});
  // The scores as they are compared: see `publish`.
  static void score(const ClassRows& logits, Indices tokens, Output scores);

  [[nodiscard]] std::size_t vocabularySize() const { return vocabularySize_; }
  [[nodiscard]] TokenOptions options() const { return options_; }

  [[nodiscard]] LabelSets predict(const ClassRows& logits, const Query& query = {}) const;
  // The same as simd::MemberWriter writes it. `forSampling` leaves no set empty.
  std::size_t predictInto(const ClassRows& logits, const Query& query, bool forSampling, Flags bits,
                          std::span<float> keys) const;

  void publish(Output scores) const override;
  void state(Archive& archive) override;

 private:
  std::size_t vocabularySize_;
  TokenOptions options_;
};

}  // namespace coverset
