// Counts how the examples end under one routing after another.
#pragma once

#include "coverset/base/array.h"
#include "coverset/base/order.h"
#include "coverset/llm/cascade_stage.h"

namespace coverset {

class CascadeTally {
 public:
  // Counts under the stages' present rules. The arguments must outlive it.
  CascadeTally(std::span<CascadeStage> stages, StageReplies examples, const double* risks);

  // Gives each stage its new rule. Only the examples whose risk a threshold has passed are followed
  // again, so a whole sequence of similar routings costs about as much as a few.
  void adopt(const StageRule* routing);

  // Sets each stage's `asked` and `answered`.
  void write() const;
  [[nodiscard]] std::size_t answers() const { return total(kRight) + total(kWrong); }
  [[nodiscard]] std::size_t wrong() const { return total(kWrong); }

 private:
  // An example's end is its last stage times kEndings, plus one of these.
  enum Ending : std::uint8_t { kDeferred, kRight, kWrong, kEndings };

  void recount(std::size_t row);
  [[nodiscard]] std::size_t total(Ending ending) const;

  std::span<CascadeStage> stages_;
  StageReplies examples_;
  const double* risks_;
  std::vector<std::int32_t> ends_;
  std::vector<std::int32_t> counts_;
  // For each stage in turn, the rows in order of risk. It is empty until a rule changes.
  Array<Keyed> byRisk_;
};

}  // namespace coverset
