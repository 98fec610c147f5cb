// The interface of a learner of numbers, and of what it learns. TableRegressor encodes a raw table
// for either. The learners are StackLearner, QuantileLinesLearner and QuantileForestLearner.
#pragma once

#include <memory>
#include <optional>

#include "coverset/learners/band_rule.h"
#include "coverset/learners/training_rows.h"

namespace coverset {

// What a fit settled on.
struct RegressorChoice {
  // Of the linear model, or 0 when the center starts from a forest.
  std::uint32_t degree = 0;
  // Whether a forest corrects the center.
  bool corrected = false;
  BandRule band;
  // What the model's outputs are measured in.
  TargetScale unit;
};

struct CenteredBand {
  double center;
  Band band;
};

// Each row's distribution is `rule.source` of the forecast.
struct RowDensities {
  Forecast forecast;
  DensityRule rule;
};

// Predicts from encoded rows, in the unit of its choice.
class LearnedRegression {
 public:
  virtual ~LearnedRegression() = default;

  [[nodiscard]] virtual RegressorChoice choice() const = 0;
  [[nodiscard]] virtual std::vector<CenteredBand> bands(const Table& x) const = 0;
  // A model without densities gives a forecast that lacks the source.
  [[nodiscard]] virtual RowDensities densities(const Table& /*x*/) const { return {}; }
  // Every model is saved as the parts of a ModelStack.
  virtual void save(Archive& archive) = 0;

 protected:
  LearnedRegression() = default;
  LearnedRegression(LearnedRegression&&) = default;
  LearnedRegression& operator=(LearnedRegression&&) = default;
};

struct EncodedRows {
  // Complete numbers of order 1.
  const Table& x;
  Values y;
  Indices clusters;
};

class RegressionLearner {
 public:
  virtual ~RegressionLearner() = default;

  [[nodiscard]] virtual std::unique_ptr<LearnedRegression> learn(const EncodedRows& rows,
                                                                 Progress progress) const = 0;

  // Takes over another model's kind of center, unit and band, so that the two give like scores.
  void imitate(const RegressorChoice& other) { like_ = other; }

 protected:
  [[nodiscard]] const std::optional<RegressorChoice>& like() const { return like_; }
  [[nodiscard]] TargetScale unitFor(Values y) const {
    return like_ ? like_->unit : TargetScale::fitRounded(y);
  }

 private:
  std::optional<RegressorChoice> like_;
};

}  // namespace coverset
