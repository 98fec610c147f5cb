// An alarm that a deployed gate's answers are wrong more often than its limit. It watches the
// answers that were audited. While the error is within the limit, it rings with probability at most
// delta, however long it runs and however often it is read.
//
//   ErrorMonitor monitor({.maxError = 0.1});
//   monitor.observe(auditFoundItRight);
//   if (monitor.status().alarmAt >= 0) stopAnswering();
//
// A bet multiplies its wealth by 1 + b w (wrong - maxError), where w is the least chance of an
// audit over this answer's. Over the audit's draw and the answer, that is at most 1 on average.
#pragma once

#include "coverset/streams/change_bets.h"

namespace coverset {

struct MonitorSettings {
  double maxError = 0.1;
  double delta = 0.01;
  // Where some answers are likelier to be audited than others, the least chance that any has.
  double minLabelProbability = 1;
};

class ErrorMonitor : public Saveable {
 public:
  static constexpr const char* kKind = "ErrorMonitor";

  explicit ErrorMonitor(const MonitorSettings& settings = {});

  [[nodiscard]] const MonitorSettings& settings() const { return settings_; }
  [[nodiscard]] const DriftStatus& status() const { return bets_.status(); }
  // Of all answers so far, or 0 before the first. An estimate.
  [[nodiscard]] double errorRate() const { return weight_ > 0 ? wrongWeight_ / weight_ : 0; }

  // The order of the answers must not depend on whether they are right.
  void observe(ConstFlags correct, Values labelProbabilities = {});
  void observe(bool correct, std::optional<double> labelProbability = {});

  void state(Archive& archive) override;

 private:
  MonitorSettings settings_;
  ChangeBets bets_;
  double weight_ = 0;
  double wrongWeight_ = 0;
};

}  // namespace coverset
