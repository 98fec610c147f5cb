// The learner to start with. It chooses a center among ridge and a forest, corrects it with a
// second forest if that helps, and finds the band or the density that suits its errors. Every
// choice is judged on out-of-bag or leave-one-out predictions of the training rows.
#pragma once

#include "coverset/learners/regression_learner.h"

namespace coverset {

// What the center starts from. Ridge that is asked for stands alone.
enum class CenterModel : std::uint8_t { kAuto, kForest, kRidge };
Names namesOf(CenterModel);

// What calibration will need of the model.
enum class RegressorUse : std::uint8_t { kAnyBand, kCenter, kSpread, kQuantileBand, kDensity };
Names namesOf(RegressorUse);

// The narrowest use that a band of this shape serves.
RegressorUse useOf(BandRule::Shape shape);

struct StackOptions {
  CenterModel center = CenterModel::kAuto;
  RegressorUse use = RegressorUse::kAnyBand;
  double alpha = 0.1;
  LearnerTuning tuning = {};
};

class StackLearner final : public RegressionLearner {
 public:
  explicit StackLearner(StackOptions options = {});

  [[nodiscard]] std::unique_ptr<LearnedRegression> learn(const EncodedRows& rows,
                                                         Progress progress) const override;

 private:
  StackOptions options_;
};

}  // namespace coverset
