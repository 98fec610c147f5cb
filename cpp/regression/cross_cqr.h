// Cross-conformal CQR (Gupta, Kuchibhotla and Ramdas 2022): CV+ around a model's own lower and
// upper quantiles, which may cross. The score is max(lower - y, y - upper), and the promise is that
// of CrossConformal.
//
// Bands [0, 2] with y = 3, 4, 5, 6 in folds 0, 0, 1, 1, and then the folds' bands [10, 12] and
// [20, 22], give [8, 26] at alpha 0.2.
#pragma once

#include "coverset/regression/cross_conformal.h"

namespace coverset {

class CrossCQR final : public Saveable {
 public:
  static constexpr const char* kKind = "CrossCQR";

  // Each row's band is from the model that was trained without its fold. See OutOfFold.
  static CrossCQR calibrate(Values lower, Values upper, Values y, Indices folds, double alpha = 0.1,
                            Range range = {}, Indices clusters = {}) {
    CrossCQR method;
    method.calibration_ = CrossConformal::ofBands({lower, upper}, y, folds, clusters, alpha, range);
    return method;
  }

  [[nodiscard]] const CrossConformal& calibration() const { return calibration_; }

  // Column k comes from the model that was trained without fold k.
  [[nodiscard]] Intervals predict(Matrix<const double> lower, Matrix<const double> upper,
                                  std::optional<double> alpha = {}) const {
    Intervals intervals(lower.rows);
    calibration_.predictBands({lower, upper}, alpha.value_or(calibration_.alpha()),
                              intervals.out());
    return intervals;
  }

  void state(Archive& archive) override { calibration_.state(archive); }

 private:
  CrossConformal calibration_;
};

}  // namespace coverset
