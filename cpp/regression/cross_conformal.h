// CV+ and jackknife+ (Barber et al. 2021), for any model that you can fit once for each fold.
// Every row both trains and calibrates. Row i was left out of the model f(i), with residual
// R(i). A test point's interval runs from the k-th largest of f(i)(x) - R(i) to the k-th smallest
// of f(i)(x) + R(i), with k the conformal rank. Coverage is usually near 1 - alpha, and the promise
// is about 1 - 2 alpha.
//
// Residuals 1, 2, 3, 4 in folds 0, 0, 1, 1, with fold predictions 10 and 20, give [8, 24] at
// alpha 0.2.
#pragma once

#include "coverset/base/archive.h"
#include "coverset/regression/cross_intervals.h"

namespace coverset {

struct OutOfFold {
  // Each row's prediction by the model that was trained without its fold.
  Values predictions;
  // Each row's fold, from 0. Without them every row, or cluster, is its own fold: jackknife+.
  Indices folds = {};
  // As in calibration/clusters.h. A fold must hold whole clusters.
  Indices clusters = {};
};

class CrossConformal final : public Saveable {
 public:
  static constexpr const char* kKind = "CrossConformal";

  // Intervals are cut to the range.
  static CrossConformal calibrate(const OutOfFold& rows, Values y, double alpha = 0.1,
                                  Range range = {});
  // The same around bands, with the scores of sets/band.h as residuals. See CrossCQR.
  static CrossConformal ofBands(const Bands& bands, Values y, Indices folds, Indices clusters,
                                double alpha, Range range);
  // The same in two steps, for rows that arrive in parts.
  static void score(const Bands& bands, Values y, Range range, Output residuals);
  static CrossConformal ofResiduals(Array<double> residuals, Indices folds, Indices clusters,
                                    double alpha, Range range);

  [[nodiscard]] double alpha() const { return alpha_; }
  [[nodiscard]] Values residuals() const { return residuals_; }
  [[nodiscard]] std::size_t folds() const { return starts_.size() - 1; }
  [[nodiscard]] bool clustered() const { return clusters_.has_value(); }
  // The number of rows, or of clusters if there are any.
  [[nodiscard]] std::size_t points() const { return points_; }

  // Column k comes from the model that was trained without fold k.
  [[nodiscard]] Intervals predict(Matrix<const double> predictions,
                                  std::optional<double> alpha = {}) const;
  void predictInto(Matrix<const double> predictions, double alpha, const IntervalsOut& out) const {
    predictBands({predictions, predictions}, alpha, out);
  }
  void predictBands(const FoldBands& bands, double alpha, const IntervalsOut& out) const;

  void state(Archive& archive) override;

 private:
  void checkAndRank();

  double alpha_ = 0.1;
  Range range_;
  Array<double> residuals_;
  Array<std::int32_t> foldOfRow_;
  std::optional<Array<std::int32_t>> clusters_;

  std::size_t points_ = 0;
  // The parts of a RankedScores.
  Array<double> sorted_;
  std::vector<std::int32_t> starts_ = std::vector<std::int32_t>(2);
  Array<double> tailWeights_;
  double unit_ = 1;
};

}  // namespace coverset
