// CV+ (Barber et al. 2021) on the built-in learner, for tables too small to hold rows out. It deals
// the rows to folds, fits a model without each, and calibrates on every row's error under the model
// that omitted it. regression/cross_conformal.h has the intervals' formula.
//
//   Intervals intervals = CvPlus::fit({raw, categories, y}).predict(fresh);
#pragma once

#include "coverset/learners/cross_model.h"
#include "coverset/learners/stack_learner.h"
#include "coverset/learners/table_regressor.h"
#include "coverset/regression/cross_conformal.h"

namespace coverset {

// What each fold's model gives.
enum class FoldOutput : std::uint8_t {
  kCenter,
  // A band that follows the noise, as StackLearner finds it: cross-conformal CQR.
  kBand,
  // The same from QuantileLinesLearner.
  kLines,
};

struct CvPlusOptions {
  CenterModel center = CenterModel::kAuto;
  // There are fewer if the rows, or their clusters, are fewer.
  std::size_t folds = 5;
  double alpha = 0.1;
  Range range = {};
  LearnerTuning tuning = {};
  FoldOutput output = FoldOutput::kCenter;
};

class CvPlus final : public CrossModel {
 public:
  static constexpr const char* kKind = "CvPlus";
  static constexpr std::size_t kMaxFolds = 100;

  static CvPlus fit(const TrainingRows& rows, const CvPlusOptions& options = {},
                    Progress progress = {});

  // Model k was fitted without fold k.
  [[nodiscard]] const std::vector<TableRegressor>& models() const { return models_; }
  [[nodiscard]] const CrossConformal& calibration() const { return calibration_; }

  [[nodiscard]] double alpha() const override { return calibration_.alpha(); }
  [[nodiscard]] Column residuals() const override { return toColumn(calibration_.residuals()); }
  [[nodiscard]] std::size_t points() const override { return calibration_.points(); }
  // The mean of the models' predictions.
  [[nodiscard]] Column centers(const Table& raw) const override;
  void predictInto(const Table& raw, double alpha, const IntervalsOut& out) const override;
  void state(Archive& archive) override;

 private:
  // The residuals are errors of single models, which are larger than those of their mean.
  [[nodiscard]] Column scoreRows(const Table& raw, Values y) const override;
  [[nodiscard]] Column exactScores(const Table& raw, Values y) const;

  std::vector<TableRegressor> models_;
  CrossConformal calibration_;
  bool banded_ = false;
  // Whether scores are rounded up, so that a save gives no target away. Formats 1 and 2 were exact.
  bool rounded_ = false;
};

}  // namespace coverset
