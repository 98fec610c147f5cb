// Combines a confidence with other signals into one estimate of the chance that an answer is right.
// It is a logistic regression made for about a hundred rows: it starts from the confidence alone,
// and a signal gains weight only as far as the rows show that it helps. Nothing rests on the
// estimate being good, as long as other rows certify its threshold.
#pragma once

#include <vector>

#include "coverset/base/archive.h"

namespace coverset {

inline constexpr std::size_t kMostSignals = 100;

class SignalScore {
 public:
  SignalScore() = default;
  // Learns from these rows. `signals` has a column for each signal.
  SignalScore(Values confidences, Matrix<const double> signals, ConstFlags wrong, Indices rows);

  // How many of `examples` to learn from: 100 of 1,000 for one signal. Each row that learns is lost
  // to the test, and the more rows there are, the less each adds.
  static double rowsWanted(double examples, double signals);

  // The number of signals, or 0 before it has learned.
  [[nodiscard]] std::size_t size() const { return terms_.empty() ? 0 : terms_.size() - 1; }
  // Above 0 and at most 1.
  [[nodiscard]] double combine(double confidence, Values signals) const;
  // The log odds gained by one standard deviation of the confidence, and then of each signal.
  [[nodiscard]] std::vector<double> weights() const;

  void state(Archive& archive);

 private:
  struct Term {
    // For probabilities, what keeps the log odds of 0 and 1 finite. Otherwise 0.
    double gap = 0;
    // For other numbers, their median and their usual distance from it.
    double center = 0;
    double scale = 1;
    // Of the stretched values.
    double mean = 0;
    double spread = 1;
    double weight = 0;

    // Fits all but the weight, and replaces the values with their standard ones.
    void standardize(Output values);
    [[nodiscard]] double standard(double value) const;
  };

  double intercept_ = 0;
  std::vector<Term> terms_;
};

}  // namespace coverset
