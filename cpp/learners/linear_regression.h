// Linear models on numeric features as they are, without calibration. A degree above 1 adds the
// products of up to that many features, in scikit-learn's order.
#pragma once

#include "coverset/learners/linear_model.h"

namespace coverset {

class PlainLinearModel : public Saveable {
 public:
  // A row for each output.
  [[nodiscard]] const Table& coefficients() const { return model_.coefficients; }
  [[nodiscard]] Values intercepts() const { return model_.intercepts; }

 protected:
  void adopt(LinearModel model, std::size_t columns);
  [[nodiscard]] const LinearModel& model() const { return model_; }
  // The new rows, if they have the model's columns.
  [[nodiscard]] Matrix<const double> checked(Matrix<const double> features) const;
  void weightsState(Archive& archive);

 private:
  std::size_t columns_ = 0;
  LinearModel model_;
};

// intercept + coefficients . terms
class LinearRegression final : public PlainLinearModel {
 public:
  static constexpr const char* kKind = "LinearRegression";

  // Minimizes the squared errors plus penalty |b|^2. With x = -1, 1, y = 0, 4 and penalty 2, the
  // slope is 1 and the intercept 2.
  static LinearRegression ridge(Matrix<const double> features, Values y, double penalty = 1,
                                std::uint32_t degree = 1);
  // Minimizes the pinball losses plus penalty |b|^2 / 2.
  static LinearRegression quantile(Matrix<const double> features, Values y, double level = 0.5,
                                   double penalty = 0, std::uint32_t degree = 1);

  [[nodiscard]] Column predict(Matrix<const double> features) const;
  void predictInto(Matrix<const double> features, Output out) const;
  void state(Archive& archive) override;
};

// Multinomial logistic regression, as softmax_regression.h fits it. With a constant feature, the
// probabilities are the classes' shares of the rows.
class SoftmaxRegression final : public PlainLinearModel {
 public:
  static constexpr const char* kKind = "SoftmaxRegression";
  static constexpr std::size_t kMaxClasses = 1000;

  // `y` holds places in `classes`.
  static SoftmaxRegression fit(Matrix<const double> features, Indices y, const Labels& classes,
                               double penalty = 1, std::uint32_t degree = 1);

  [[nodiscard]] const Labels& classes() const { return classes_; }
  // A column for each class.
  [[nodiscard]] Table probabilities(Matrix<const double> features) const;
  void state(Archive& archive) override;

 private:
  Labels classes_{};
};

}  // namespace coverset
