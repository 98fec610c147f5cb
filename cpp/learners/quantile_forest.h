// One quantile regression forest (Meinshausen 2006), with nothing stacked on it. Its model gives
// means, quantiles and densities.
#pragma once

#include "coverset/learners/regression_learner.h"

namespace coverset {

class QuantileForestLearner final : public RegressionLearner {
 public:
  explicit QuantileForestLearner(LearnerTuning tuning = {}) : tuning_(tuning) {}

  [[nodiscard]] std::unique_ptr<LearnedRegression> learn(const EncodedRows& rows,
                                                         Progress progress) const override;

 private:
  LearnerTuning tuning_;
};

}  // namespace coverset
