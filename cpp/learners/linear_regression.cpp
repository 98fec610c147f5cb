#include "coverset/learners/linear_regression.h"

#include "coverset/base/error.h"
#include "coverset/learners/finite_source.h"
#include "coverset/learners/quantile_regression.h"
#include "coverset/learners/ridge.h"
#include "coverset/learners/softmax_regression.h"

namespace coverset {

void PlainLinearModel::adopt(LinearModel model, std::size_t columns) {
  model_ = std::move(model);
  columns_ = columns;
}

Matrix<const double> PlainLinearModel::checked(Matrix<const double> features) const {
  if (features.rows == 0) features.columns = columns_;
  if (features.columns != columns_) {
    refuseAs("shape-mismatch", "features", "must have as many columns as the model was fitted on",
             features.columns);
  }
  return features;
}

void PlainLinearModel::weightsState(Archive& archive) {
  Table& weights = model_.coefficients;
  archive.count("columns", columns_, kMostColumns);
  archive.field("degree", model_.degree);
  archive.field("coefficients", weights.values);
  archive.field("intercepts", model_.intercepts);
  if (!archive.reads()) return;
  archive.require(model_.degree >= 1 && model_.degree <= LinearModel::kMaxDegree, "degree");
  const std::size_t outputs = model_.outputs();
  archive.require(outputs > 0, "intercepts");
  const double terms = polynomialTermCount(columns_, model_.degree);
  archive.require(terms > 0 && terms * double(outputs) == double(weights.values.size()),
                  "coefficients");
  weights.rows = outputs;
  weights.columns = std::size_t(terms);
}

LinearRegression LinearRegression::ridge(Matrix<const double> features, Values y, double penalty,
                                         std::uint32_t degree) {
  requireFitSizes(features, y, penalty);
  LinearRegression result;
  result.adopt(RidgeProblem(features, y, degree).solve(penalty).model, features.columns);
  return result;
}

LinearRegression LinearRegression::quantile(Matrix<const double> features, Values y, double level,
                                            double penalty, std::uint32_t degree) {
  if (!(level > 0 && level < 1)) refuseOption("level", "must be between 0 and 1", level);
  requireNumericFit(features, y, penalty);
  LinearRegression result;
  result.adopt(fitQuantileRegression(Table(features), y, {&level, 1}, penalty, degree),
               features.columns);
  return result;
}

Column LinearRegression::predict(Matrix<const double> features) const {
  Column result(features.rows);
  predictInto(features, result);
  return result;
}

void LinearRegression::predictInto(Matrix<const double> features, Output out) const {
  requireLength("the results", out.size(), features.rows);
  model().predictInto(checked(features), out);
  requireFiniteSource("features", features, out);
}

void LinearRegression::state(Archive& archive) {
  weightsState(archive);
  archive.require(model().outputs() == 1, "intercepts");
}

SoftmaxRegression SoftmaxRegression::fit(Matrix<const double> features, Indices y,
                                         const Labels& classes, double penalty,
                                         std::uint32_t degree) {
  if (classes.size() > kMaxClasses)
    refuseAs("too-large", "y", "must have at most 1000 classes", classes.size());
  requireIndices("y", y, classes.size());
  const Column labels(y.begin(), y.end());
  requireNumericFit(features, labels, penalty);
  SoftmaxRegression result;
  result.classes_ = classes;
  result.adopt(fitSoftmaxRegression(Table(features), labels, classes.size(), {penalty, degree}),
               features.columns);
  return result;
}

Table SoftmaxRegression::probabilities(Matrix<const double> features) const {
  features = checked(features);
  requireFinite("features", features);
  return softmaxProbabilities(model(), Table(features));
}

void SoftmaxRegression::state(Archive& archive) {
  weightsState(archive);
  archive.field("classes", classes_);
  archive.require(classes_.size() == model().outputs(), "intercepts");
}

}  // namespace coverset
