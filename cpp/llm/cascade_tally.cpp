#include "coverset/llm/cascade_tally.h"

#include <algorithm>

namespace coverset {

CascadeTally::CascadeTally(std::span<CascadeStage> stages, StageReplies examples,
                           const double* risks)
    : stages_(stages),
      examples_(examples),
      risks_(risks),
      ends_(examples.rows),
      counts_(kEndings * stages.size()) {
  counts_[0] = static_cast<std::int32_t>(examples.rows);
  for (std::size_t row = 0; row < examples.rows; ++row) recount(row);
}

void CascadeTally::recount(std::size_t row) {
  const auto replies = examples_.row(row);
  const auto [reason, stage] = follow(stages_, replies, risks_ + row * replies.size());
  const Ending graded = replies[stage].correct ? kRight : kWrong;
  --counts_[ends_[row]];
  ends_[row] = stage * kEndings + (reason == CascadeReason::kConfident ? graded : kDeferred);
  ++counts_[ends_[row]];
}

void CascadeTally::adopt(const StageRule* routing) {
  const std::size_t rows = examples_.rows;
  if (byRisk_.empty()) {
    byRisk_ = Array<Keyed>(rows * stages_.size());
    Array<Keyed> own(rows);
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
      for (std::size_t row = 0; row < rows; ++row) {
        own[row] = {risks_[row * stages_.size() + stage], static_cast<double>(row)};
      }
      sortByKey(own, byRisk_.data() + stage * rows);
    }
  }
  const Keyed* end = byRisk_.data();
  for (CascadeStage& stage : stages_) {
    const Keyed* first = std::exchange(end, end + rows);
    const auto revisit = [&](double from, double to) {
      const Keyed* next = std::ranges::upper_bound(first, end, std::min(from, to), {}, &Keyed::key);
      for (; next < end && next->key <= std::max(from, to); ++next) {
        recount(static_cast<std::size_t>(next->value));
      }
    };
    const StageRule old = std::exchange(stage.rule, *routing++);
    revisit(old.answerUpTo, stage.rule.answerUpTo);
    revisit(old.deferAbove, stage.rule.deferAbove);
  }
}

std::size_t CascadeTally::total(Ending ending) const {
  std::size_t sum = 0;
  for (std::size_t at = ending; at < counts_.size(); at += kEndings) sum += counts_[at];
  return sum;
}

void CascadeTally::write() const {
  double reached = 0;
  for (std::size_t stage = stages_.size(); stage-- > 0;) {
    const std::int32_t* own = &counts_[stage * kEndings];
    stages_[stage].answered = own[kRight] + own[kWrong];
    reached += stages_[stage].answered + own[kDeferred];
    stages_[stage].asked = stages_[stage].skipped ? 0 : reached;
  }
}

}  // namespace coverset
