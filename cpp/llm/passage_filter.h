// Keeps enough of a retriever's passages to hold the answer, and abstains when there may be none.
// With probability 1 - alpha, a query is either abstained on or keeps a relevant passage, and an
// answerable query keeps one with that probability too. docs/agents-and-retrieval.md has the proof.
//
// Passages within a gap of the best score are kept. The gap is calibrated on the answerable
// queries, and the best score that is needed to go ahead on the others.
#pragma once

#include <vector>

#include "coverset/base/archive.h"
#include "coverset/sets/score_conformal.h"

namespace coverset {

struct FilteredPassages {
  // Places, from the best score.
  std::vector<std::int32_t> kept;
  bool abstains = true;
};

class PassageFilter : public Saveable {
 public:
  static constexpr const char* kKind = "PassageFilter";

  PassageFilter() = default;

  // Higher scores are better. A query without a relevant passage is unanswerable. With `clusters`,
  // one query is drawn from each.
  static PassageFilter calibrate(const ScoredCandidates& queries, ConstFlags relevant,
                                 double alpha = 0.1, Indices clusters = {});

  // Of one query. With a gap of 2, the scores {5, 9, 7} keep the places 1 and 2.
  [[nodiscard]] std::vector<std::int32_t> keep(Values scores) const;
  [[nodiscard]] bool abstains(double bestScore) const { return !(bestScore > abstainUpTo_); }
  [[nodiscard]] FilteredPassages filter(Values scores) const;

  [[nodiscard]] double gap() const { return gap_; }
  [[nodiscard]] double abstainUpTo() const { return abstainUpTo_; }
  // How many queries of one kind give a finite threshold.
  [[nodiscard]] double queriesNeeded() const { return pointsNeeded({alpha_}); }

  void state(Archive& archive) override;

 private:
  double alpha_ = 0.1;
  double size_ = 0;
  double unanswerable_ = 0;
  double gap_ = kInfinity;
  double abstainUpTo_ = kInfinity;
};

}  // namespace coverset
