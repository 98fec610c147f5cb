#include "coverset/llm/gate_examples.h"

#include "coverset/base/error.h"
#include "coverset/base/order.h"

namespace coverset {
namespace {

// Room for an API's rounding.
constexpr double kLargestProbability = 1.001;

}  // namespace

RankedCandidates::RankedCandidates(Values probabilities, std::ptrdiff_t row)
    : negated_(probabilities.size()) {
  if (negated_.size() > kMostColumns) {
    refuseAs("too-large", "probabilities", "must number at most 2000000", negated_.size(), row);
  }
  for (std::size_t place = 0; place < probabilities.size(); ++place) {
    const double value = probabilities[place];
    if (!(value >= 0 && value <= kLargestProbability)) {
      refuse("probabilities", "must be a number from 0 to 1", value, row, place);
    }
    negated_[place] = -std::min(value, 1.0);
  }
  order_ = ascendingOrder(negated_);
}

GateStanding RankedCandidates::standing(const GateRule& rule, std::size_t samples) const {
  const auto* sets = std::get_if<SetSizeRule>(&rule);
  return {atRank(0), atRank(sets != nullptr ? sets->maxSetSize : 1), static_cast<double>(samples)};
}

GateColumns::GateColumns(std::span<const GateExample> examples, const GateRule& rule) {
  for (std::size_t row = 0; row < examples.size(); ++row) {
    const auto& [probabilities, truth, sampleCount, signals, chance] = examples[row];
    const RankedCandidates ranked(probabilities, row);
    if (truth && *truth >= probabilities.size()) {
      refuse("truth", "must be the place of a candidate", *truth, row);
    }
    const GateStanding standing = ranked.standing(rule, sampleCount);
    confidences_.push_back(standing.confidence);
    rivals_.push_back(standing.rival);
    samples_.push_back(standing.samples);
    truthProbabilities_.push_back(truth ? ranked.at(*truth) : 0);
    wrong_.push_back(!truth || *truth != static_cast<std::size_t>(ranked.order()[0]));
    addShared(signals, chance);
  }
}

GateColumns::GateColumns(std::span<const GradedExample> examples) : graded_(true) {
  for (const GradedExample& example : examples) {
    confidences_.push_back(example.confidence);
    wrong_.push_back(!example.correct);
    addShared(example.signals, example.labelProbability);
  }
}

void GateColumns::addShared(Values signals, std::optional<double> labelProbability) {
  const std::size_t row = wrong_.size() - 1;
  if (row == 0) signalCount_ = signals.size();
  if (signals.size() != signalCount_) {
    refuse("signals", "must be as many as in row 0", signals.size(), row);
  }
  signals_.insert(signals_.end(), signals.begin(), signals.end());
  if (row > 0 && labelProbability.has_value() == labelChances_.empty()) {
    refuseAs("invalid-input", "labelProbability", "must be in every example or in none", {}, row);
  }
  if (labelProbability) labelChances_.push_back(*labelProbability);
}

GateRows GateColumns::rows(double leastChance) const {
  return {confidences_,
          rivals_,
          samples_,
          truthProbabilities_,
          wrong_,
          graded_,
          {signals_.data(), wrong_.size(), signalCount_},
          labelChances_,
          leastChance};
}

Strata gateStrata(std::size_t rows, const Conditions& conditions) {
  if (given(conditions.weights)) {
    refuseAs("invalid-input", "weights", "cannot be used with a gate");
  }
  if (conditions.basis.columns > 0)
    refuseAs("invalid-input", "basis", "cannot be used with a gate");
  return {rows, conditions, {}};
}

}  // namespace coverset
