// Cross-conformal label sets (Vovk 2015; Romano et al. 2020), for any classifier that you can fit
// once for each fold. Row i was left out of the model f(i), under which its label has the score
// S(i). The p-value of a class c for a new row x is
//
//   (1 + #{i : S(i) >= the score of c under f(i)(x)}) / (n + 1)
//
// and c is in the set when that exceeds alpha. Coverage is usually near 1 - alpha. With F folds of
// any sizes it is at least 1 - 2 alpha - 2 (1 - alpha)(F - 1) / (n + F), and with a fold for each
// row at least 1 - 2 alpha. With groups or `byClass`, i and n count the rows of one group or class.
#pragma once

#include "coverset/classification/classifier.h"

namespace coverset {

// What the folds say of some new rows. Both have a column for each class.
struct FoldVotes {
  Matrix<double> pValues;
  // Their sum over the folds, which orders a set.
  Matrix<double> probabilities;
};

// The base class holds the scores of all folds. Its thresholds carry no promise.
class CrossClassifier final : public ConformalClassifier {
 public:
  static constexpr const char* kKind = "CrossClassifier";

  CrossClassifier() = default;
  // `outOfFold` was calibrated on each row's probabilities from the model that omitted its fold,
  // with no condition but groups and clusters. Without `folds`, each row or cluster is its own.
  CrossClassifier(const ConformalClassifier& outOfFold, Indices folds);

  static CrossClassifier calibrate(const ClassRows& outOfFold, Indices y, Indices folds,
                                   double alpha = 0.1, const ClassOptions& options = {},
                                   const Conditions& conditions = {});

  [[nodiscard]] std::size_t folds() const { return folds_; }

  // Entry k comes from the model that was trained without fold k.
  [[nodiscard]] LabelSets predict(std::span<const ClassRows> ofFolds,
                                  const Query& query = {}) const;
  void pValues(std::span<const ClassRows> ofFolds, const Query& query, Matrix<double> out) const;

  // The same in steps, for one fold's model at a time. Start from votes of 0, and add every fold in
  // order. With `other`, `unlearnt` lists classes that are new to this model, and so score as new.
  void addFold(std::size_t fold, const ClassRows& rows, const Query& query, Indices unlearnt,
               const FoldVotes& votes) const;
  // Writes as simd::MemberWriter does, and returns the number of members.
  [[nodiscard]] std::size_t writeSets(const FoldVotes& votes, double alpha, Flags bits,
                                      Output keys) const;

  // Refuses, because every score votes.
  void compact() override;

  void state(Archive& archive) override;

 private:
  void checkAndRank();
  void dropDerived() override;
  void addFolds(std::span<const ClassRows> ofFolds, const Query& query,
                const FoldVotes& votes) const;

  Array<std::int32_t> foldOfRow_;
  std::size_t folds_ = 1;
  // The parts of a RankedScores, which has each cell of the calibration once for each fold.
  Array<double> sorted_;
  Array<std::int32_t> starts_;
  Array<double> tailWeights_;
  double unit_ = 1;
  // The weight of each cell over all folds.
  std::vector<double> totals_;
};

}  // namespace coverset
