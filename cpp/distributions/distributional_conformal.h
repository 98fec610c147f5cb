// Intervals between two quantiles of each row's predictive distribution, at calibrated levels. Use
// it when the model gives a whole distribution with one mode. The score is |2 F(y) - 1|, as pit.h
// has it. Values of F of 0.55, 0.60, ..., 0.95 at alpha 0.1 give the quantiles at 0.05 and 0.95.
#pragma once

#include <cmath>

#include "coverset/calibration/calibrated.h"
#include "coverset/distributions/pit.h"
#include "coverset/sets/sides.h"

namespace coverset {

class DistributionalConformal : public Calibrated {
 public:
  static constexpr const char* kKind = "DistributionalConformal";

  explicit DistributionalConformal(BandShape shape = {});
  // To be calibrated on forecasts of this family. It may then predict from any.
  DistributionalConformal(BandShape shape, Family family);

  // Calibrates on rows that the model was not trained on.
  static DistributionalConformal calibrate(const Forecasts& forecasts, Values y, Level level = {},
                                           BandShape shape = {}, const Conditions& conditions = {});
  static DistributionalConformal calibrateOnCdf(const CdfValues& values, Level level = {},
                                                BandShape shape = {},
                                                const Conditions& conditions = {});

  [[nodiscard]] Intervals predict(const Forecasts& forecasts, const Query& query = {}) const;
  // The same into the caller's arrays. Returns the number of empty intervals.
  std::size_t predictInto(const Forecasts& forecasts, const Query& query,
                          const IntervalsOut& out) const;

  // From the caller's own `quantile(level, row)`.
  template <class Quantile>
  [[nodiscard]] Intervals predict(std::size_t rows, Quantile quantile,
                                  const Query& query = {}) const {
    Intervals sets(rows);
    quantileLevels(query, sets.lower, sets.upper);
    for (std::size_t row = 0; row < rows; ++row) {
      for (double* end : {&sets.lower[row], &sets.upper[row]}) {
        if (std::isfinite(*end)) *end = quantile(*end, row);
      }
    }
    intervalsBetween(sets.lower, sets.upper, sets.out());
    return sets;
  }
  // Its two steps. The first writes each end's level, or its infinity if it is unbounded. The
  // caller puts a quantile in place of each level. The second returns the number of empty
  // intervals.
  void quantileLevels(const Query& query, Output lower, Output upper) const;
  std::size_t intervalsBetween(Values lower, Values upper, const IntervalsOut& out) const;

  // The scores, as they are compared, of rows whose outcome is known, on one side of the
  // calibration.
  void score(const Forecasts& forecasts, Values y, std::size_t side, Output scores) const;
  void scoreCdf(const CdfValues& values, std::size_t side, Output scores) const;

  void publish(Output scores) const override { publishPit(scores, scale_); }
  void state(Archive& archive) override;

 private:
  [[nodiscard]] Side termOf(std::size_t side) const;
  template <class Score>
  void calibrateSides(std::size_t rows, Level level, const Conditions& conditions, Score score);

  BandShape shape_;
  PitScale scale_ = PitScale::kPosition;
};

}  // namespace coverset
