#include "coverset/distributions/distributional_conformal.h"

#include "coverset/base/error.h"

namespace coverset {

DistributionalConformal::DistributionalConformal(BandShape shape)
    : Calibrated(shape.scored().size()), shape_(shape) {
  requireRange(shape.range);
}

DistributionalConformal::DistributionalConformal(BandShape shape, Family family)
    : DistributionalConformal(shape) {
  if (family == Family::kNormal) scale_ = PitScale::kDeviate;
}

template <class Score>
void DistributionalConformal::calibrateSides(std::size_t rows, Level level,
                                             const Conditions& conditions, Score score) {
  Calibration::Scores sides(calibration().sides());
  for (std::size_t side = 0; side < sides.size(); ++side) {
    sides[side] = Array<double>(rows);
    score(side, sides[side]);
  }
  calibrateOn(Calibration(std::move(sides), Strata(rows, conditions, {}), level));
}

DistributionalConformal DistributionalConformal::calibrate(const Forecasts& forecasts, Values y,
                                                           Level level, BandShape shape,
                                                           const Conditions& conditions) {
  DistributionalConformal method(shape, forecasts.family);
  method.calibrateSides(y.size(), level, conditions, [&](std::size_t side, Output scores) {
    method.score(forecasts, y, side, scores);
  });
  return method;
}

DistributionalConformal DistributionalConformal::calibrateOnCdf(const CdfValues& values,
                                                                Level level, BandShape shape,
                                                                const Conditions& conditions) {
  DistributionalConformal method(shape);
  method.calibrateSides(values.cdf.size(), level, conditions, [&](std::size_t side, Output scores) {
    method.scoreCdf(values, side, scores);
  });
  return method;
}

Side DistributionalConformal::termOf(std::size_t side) const {
  if (side >= calibration().sides()) refuse("side", "must be a side of the calibration", side);
  return shape_.scored()[side];
}

void DistributionalConformal::score(const Forecasts& forecasts, Values y, std::size_t side,
                                    Output scores) const {
  requireLength("y", y.size(), forecasts.rows());
  requireLength("the scores", scores.size(), y.size());
  pitScores(forecasts, y, termOf(side), shape_.range, scale_, scores);
}

void DistributionalConformal::scoreCdf(const CdfValues& values, std::size_t side,
                                       Output scores) const {
  if (given(values.cdfBelow)) requireLength("cdfBelow", values.cdfBelow.size(), values.cdf.size());
  requireLength("the scores", scores.size(), values.cdf.size());
  pitScores(values, termOf(side), scale_, scores);
}

Intervals DistributionalConformal::predict(const Forecasts& forecasts, const Query& query) const {
  Intervals intervals(forecasts.rows());
  predictInto(forecasts, query, intervals.out());
  return intervals;
}

std::size_t DistributionalConformal::predictInto(const Forecasts& forecasts, const Query& query,
                                                 const IntervalsOut& out) const {
  out.requireRows(forecasts.rows());
  const EndThresholds ends(calibration(), shape_.sides, query, forecasts.rows());
  return pitIntervals(forecasts, ends.lower, ends.upper, shape_.range, scale_, out);
}

void DistributionalConformal::quantileLevels(const Query& query, Output lower, Output upper) const {
  requireLength("the levels", upper.size(), lower.size());
  const EndThresholds ends(calibration(), shape_.sides, query, lower.size());
  pitLevels(ends.lower, ends.upper, scale_, lower, upper);
}

std::size_t DistributionalConformal::intervalsBetween(Values lower, Values upper,
                                                      const IntervalsOut& out) const {
  requireLength("the quantiles", upper.size(), lower.size());
  out.requireRows(lower.size());
  requireNumbers("quantile", lower);
  requireNumbers("quantile", upper);
  std::size_t empties = 0;
  for (std::size_t row = 0; row < lower.size(); ++row) {
    out.set(row, lower[row], upper[row], shape_.range);
    empties += out.empty[row];
  }
  return empties;
}

void DistributionalConformal::state(Archive& archive) {
  shape_.state(archive);
  bool deviates = scale_ == PitScale::kDeviate;
  archive.newer("deviates", deviates, false);
  if (archive.reads()) scale_ = deviates ? PitScale::kDeviate : PitScale::kPosition;
  calibrationState(archive, shape_.scored().size());
}

}  // namespace coverset
