// A calibrated distribution around each point prediction (Vovk et al. 2017): that of the
// calibration residuals (y - prediction) / scale. Use it for the chance of passing a limit, or for
// many percentiles at once. With residuals 1, 2, 3, a prediction of 0 has F(2.5) = 0.625.
#pragma once

#include "coverset/calibration/calibrated.h"
#include "coverset/sets/points.h"

namespace coverset {

class PredictiveSystem : public Calibrated {
 public:
  static constexpr const char* kKind = "PredictiveSystem";

  // `range` is the values that y can take.
  explicit PredictiveSystem(Range range = {}, bool scaled = false);

  // Calibrates on rows that the model was not trained on. The level is that of `predict`.
  static PredictiveSystem calibrate(const Points& points, Values y, Level level = {},
                                    Range range = {}, const Conditions& conditions = {});

  // The central interval.
  [[nodiscard]] Intervals predict(const Points& points, const Query& query = {}) const;
  // The probability that each row's outcome is at most its y. `tau` says where in its step the CDF
  // is read: 0 and 1 give its bounds.
  [[nodiscard]] std::vector<double> cdf(const Points& points, Values y, const Query& query = {},
                                        double tau = 0.5) const;
  // The probability that it is above its y.
  [[nodiscard]] std::vector<double> exceedance(const Points& points, Values y,
                                               const Query& query = {}, double tau = 0.5) const;
  // Each row's percentile at a level in (0, 1). It rounds away from the median, so the outcome is
  // beyond it no more often than the level says.
  [[nodiscard]] std::vector<double> percentile(const Points& points, double level,
                                               const Query& query = {}) const;
  // The continuous ranked probability score of each row's distribution at its y. Lower is better.
  [[nodiscard]] std::vector<double> crps(const Points& points, Values y,
                                         const Query& query = {}) const;

  // The same five into the caller's arrays. The first returns the number of empty intervals.
  std::size_t predictInto(const Points& points, const Query& query, const IntervalsOut& out) const;
  void cdfInto(const Points& points, Values y, const Query& query, double tau, Output out) const;
  void exceedanceInto(const Points& points, Values y, const Query& query, double tau,
                      Output out) const;
  void percentileInto(const Points& points, double level, const Query& query, Output out) const;
  void crpsInto(const Points& points, Values y, const Query& query, Output out) const;

  // The scaled residuals of rows whose outcome is known: prediction - y on side 0 of the
  // calibration, and y - prediction on side 1.
  void score(const Points& points, Values y, std::size_t side, Output scores) const;

  void state(Archive& archive) override;

 private:
  struct Integrals;

  // The points as bands, once they are known to have this many rows.
  [[nodiscard]] Bands checked(const Points& points, std::size_t rows) const;
  [[nodiscard]] Matrix<const double> integrals(const RankedScores& residuals) const;
  void dropDerived() override;

  Range range_;
  bool scaled_;
  std::shared_ptr<Integrals> integrals_;
};

}  // namespace coverset
