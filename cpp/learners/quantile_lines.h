// Linear quantile regression of the median, and of the quantiles at alpha / 2 and 1 - alpha / 2.
// Use it for CQR when a model must be readable, or rows are few.
#pragma once

#include "coverset/learners/model_stack.h"

namespace coverset {

class QuantileLines final : public LearnedRegression {
 public:
  // The outputs of the linear model.
  enum Line : std::uint8_t { kMedian, kLower, kUpper, kLines };

  QuantileLines(TargetScale unit, LinearModel lines) : unit_(unit), lines_(std::move(lines)) {}

  // Whether these saved parts are quantile lines.
  static bool isSavedIn(const ModelStack& saved);

  [[nodiscard]] RegressorChoice choice() const override;
  [[nodiscard]] std::vector<CenteredBand> bands(const Table& x) const override;
  void save(Archive& archive) override;

 private:
  TargetScale unit_;
  LinearModel lines_;
};

class QuantileLinesLearner final : public RegressionLearner {
 public:
  // A degree of 0 stands for 1.
  explicit QuantileLinesLearner(double alpha = 0.1, std::uint32_t degree = 1);

  [[nodiscard]] std::unique_ptr<LearnedRegression> learn(const EncodedRows& rows,
                                                         Progress progress) const override;

 private:
  double alpha_;
  std::uint32_t degree_;
};

}  // namespace coverset
