// Class probabilities for a raw table, from a model chosen and fitted on training rows alone.
#pragma once

#include "coverset/learners/feature_encoder.h"
#include "coverset/learners/forest.h"
#include "coverset/learners/linear_model.h"
#include "coverset/learners/packed_model.h"
#include "coverset/learners/training_rows.h"

namespace coverset {

// kAuto is the blend of the other two that has the best Brier score.
enum class ClassifierModel : std::uint8_t { kAuto, kForest, kSoftmax };
Names namesOf(ClassifierModel);

class TableClassifier final : public PackedModel {
 public:
  static constexpr const char* kKind = "TableClassifier";

  // `rows.y` holds whole numbers below `classes`.
  static TableClassifier fit(const TrainingRows& rows, std::size_t classes,
                             ClassifierModel kind = ClassifierModel::kAuto,
                             const LearnerTuning& tuning = {}, Progress progress = {});

  // A column for each class.
  [[nodiscard]] Table probabilities(const Table& raw) const;
  [[nodiscard]] std::size_t classes() const { return classes_; }
  [[nodiscard]] double forestShare() const { return forestShare_; }
  void parts(Archive& archive) override;

 private:
  FeatureEncoder encoder_;
  std::uint32_t classes_ = 0;
  double forestShare_ = 0;
  Forest forest_;
  LinearModel softmax_;
};

}  // namespace coverset
