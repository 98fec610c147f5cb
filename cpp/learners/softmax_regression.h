#pragma once

#include "coverset/learners/linear_model.h"
#include "coverset/learners/progress.h"

namespace coverset {

struct SoftmaxOptions {
  double penalty = 1;
  std::uint32_t degree = 1;
  // Stop when a step gains less than this share of the loss.
  double tolerance = 1e-14;
};

// One logit for each class, minimizing the sum of log losses plus penalty |b|^2 / 2. This is
// scikit-learn's LogisticRegression with C = 1 / penalty; for two classes, where that keeps only
// the difference of the logits, C = 2 / penalty. `labels` are whole numbers below `classes`.
LinearModel fitSoftmaxRegression(const Table& features, Values labels, std::size_t classes,
                                 const SoftmaxOptions& options, Progress progress = {});

Table softmaxProbabilities(const LinearModel& model, const Table& features);

}  // namespace coverset
