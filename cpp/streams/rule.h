// A rule moves a score threshold in response to feedback, so that the long-run miss rate is alpha
// on any sequence. Below, T counts the steps with feedback, and d is the most predictions that are
// issued between one prediction and its feedback.
#pragma once

#include <memory>

#include "coverset/streams/saved_numbers.h"

namespace coverset {

struct Feedback {
  double score;
  // Whether the set that was issued missed.
  bool missed;
  // False for a warm start, which teaches the rule the scores but leaves its miss count alone.
  bool counted;
  // How many predictions were issued in the meantime.
  double lag;
  // What issue() wrote.
  const double* ticket;
};

class Rule {
 public:
  static constexpr std::size_t kLongestTicket = 13;

  virtual ~Rule() = default;

  [[nodiscard]] virtual std::size_t ticketLength() const { return 1; }
  // Writes the threshold, and then whatever else the rule wants back with the feedback.
  virtual void issue(double* ticket) = 0;
  virtual void learn(const Feedback& feedback) = 0;
  virtual void state(Archive& archive) = 0;
};

struct RuleSettings {
  double alpha;
  // The step size, or 0 for the rule's own.
  double gamma;
  std::size_t window;
};

// For sudden change, with nothing to tune. See expert_rule.cpp. The miss rate is at most
// alpha + (101 + (1 + 10 alpha) d) / T, and as close from below unless scores tie.
std::unique_ptr<Rule> expertRule(RuleSettings settings);

// ACI (Gibbs and Candès 2021): level += gamma (alpha - missed), never clipped. The miss rate is
// within (max(alpha, 1 - alpha) + (d + 1) gamma) / (gamma T) of alpha.
std::unique_ptr<Rule> aciRule(RuleSettings settings);

// DtACI (Gibbs and Candès 2024): the mean level of eight ACIs, weighted by recent pinball loss.
// The paper bounds its regret against the best of them. A correction that starts at 100 misses too
// many or too few also keeps the miss rate within (327 + d) / T of alpha.
std::unique_ptr<Rule> dtaciRule(RuleSettings settings);

// Conformal PID (Angelopoulos, Candès and Tibshirani 2023): the threshold moves by
// gamma range (missed - alpha), and range tan(2 excess log(T) / T) is added, where excess is
// misses - alpha T. The miss rate is within pi / (4 log T) + (d + 1) / T of alpha, for T >= 3.
std::unique_ptr<Rule> pidRule(RuleSettings settings);

// Decaying steps (Angelopoulos, Barber and Bates 2024): threshold += gamma t^-0.6 (missed - alpha).
// If the scores span at most B, the miss rate is within (B + (d + 1) gamma) / (gamma T^0.4).
// The rule's own gamma may double, up to B, and T then counts from there.
std::unique_ptr<Rule> decayRule(RuleSettings settings);

}  // namespace coverset
