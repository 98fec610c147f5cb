// Class probabilities for a raw table, from a model chosen and fitted on training rows alone.
#pragma once

#include "coverset/learners/feature_encoder.h"
#include "coverset/learners/forest.h"
#include "coverset/learners/linear_model.h"

namespace coverset {

struct ClassifierOptions {
  enum class Model { kAuto, kForest, kSoftmax };

  Model model = Model::kAuto;
  std::size_t classes = 0;
  std::uint64_t seed = 0;
  // For these three, 0 leaves the choice to the fit.
  std::uint32_t degree = 0;
  std::size_t trees = 0;
  std::size_t leafSize = 0;
  // A code for each row, or empty. Bags and folds keep a cluster whole.
  Indices clusters = {};
  // As in Supervision.
  std::int32_t frozenColumn = -1;
};

// A forest, softmax regression, or the blend of the two with the best Brier score.
class TableClassifier {
 public:
  // `raw` and `categories` are as FeatureEncoder takes them. `labels` are whole numbers.
  static TableClassifier fit(const Table& raw, Indices categories, Values labels,
                             const ClassifierOptions& options, Progress progress = {});

  Table probabilities(const Table& raw) const;
  std::size_t classes() const { return classes_; }
  double forestShare() const { return forestShare_; }
  void state(Archive& archive);

 private:
  FeatureEncoder encoder_;
  std::uint32_t classes_ = 0;
  double forestShare_ = 0;
  Forest forest_;
  LinearModel softmax_;
};

}  // namespace coverset
