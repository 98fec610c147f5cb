// A gate's examples as a C++ caller has them, and as the columns that calibration reads.
#pragma once

#include <optional>

#include "coverset/calibration/label_chances.h"
#include "coverset/calibration/strata.h"
#include "coverset/llm/gate_fit.h"

namespace coverset {

struct GateExample {
  std::vector<double> probabilities = {};
  // The place of the likeliest right candidate, or nothing if none is right.
  std::optional<std::size_t> truth = {};
  // The number of samples that the probabilities are shares of, if they are.
  std::size_t samples = 0;
  // Other evidence on the top answer. Every example has the same signals, in the same order.
  std::vector<double> signals = {};
  // The known chance that it was labelled, or kRandomSample. Give it in all examples or in none.
  std::optional<double> labelProbability = {};
};

// An answer that a person or a test has judged.
struct GradedExample {
  // Any finite number that is higher for surer answers.
  double confidence = 0;
  bool correct = false;
  // As in GateExample.
  std::vector<double> signals = {};
  std::optional<double> labelProbability = {};
};

// One question's candidates, checked. Equal ones keep their order.
class RankedCandidates {
 public:
  explicit RankedCandidates(Values probabilities, std::ptrdiff_t row = -1);

  // Places, from the most likely.
  [[nodiscard]] Indices order() const { return order_; }
  [[nodiscard]] double at(std::size_t place) const { return -negated_[place]; }
  [[nodiscard]] double atRank(std::size_t rank) const {
    return rank < order_.size() ? at(order_[rank]) : 0;
  }
  [[nodiscard]] GateStanding standing(const GateRule& rule, std::size_t samples) const;

 private:
  std::vector<double> negated_;
  std::vector<std::int32_t> order_;
};

// Owns the arrays of a GateRows.
class GateColumns {
 public:
  GateColumns(std::span<const GateExample> examples, const GateRule& rule);
  explicit GateColumns(std::span<const GradedExample> examples);

  [[nodiscard]] GateRows rows(double leastChance = 1) const;

 private:
  // Ends a row that has its `wrong`.
  void addShared(Values signals, std::optional<double> labelProbability);

  bool graded_ = false;
  std::size_t signalCount_ = 0;
  std::vector<double> confidences_;
  std::vector<double> rivals_;
  std::vector<double> samples_;
  std::vector<double> truthProbabilities_;
  std::vector<std::uint8_t> wrong_;
  std::vector<double> signals_;
  std::vector<double> labelChances_;
};

// Checks the conditions. A gate takes no weights.
Strata gateStrata(std::size_t rows, const Conditions& conditions);

}  // namespace coverset
