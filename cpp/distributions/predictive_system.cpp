#include "coverset/distributions/predictive_system.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/mutex.h"
#include "coverset/distributions/residual_law.h"
#include "coverset/sets/sides.h"

namespace coverset {
namespace {

constexpr std::size_t kSides = 2;
// The side of the calibration that holds y - prediction.
constexpr std::size_t kResiduals = 1;

// 1 - level to 15 decimal places, so that 1 - 0.9 is the 0.1 that a caller would have typed.
double decimalComplement(double level) {
  constexpr double kScale = 1e15;
  const double rest = 1 - level;
  const double scaled = rest * kScale;
  double digits = std::round(scaled);
  // The product itself may have rounded up to a half.
  if (digits - scaled == 0.5 && std::fma(rest, kScale, -scaled) < 0) --digits;
  return digits > 0 ? digits / kScale : rest;
}

RankedScores rankedResiduals(const Calibration& calibration) {
  if (calibration.strata().basisColumns() > 0) {
    refuseAs("invalid-option", "basis",
             "gives intervals and percentiles, but no whole distribution: use groups for that");
  }
  return calibration.ranked(kResiduals);
}

}  // namespace

// Worked out when a CRPS first needs them.
struct PredictiveSystem::Integrals {
  Mutex lock;
  Array<double> values;
};

PredictiveSystem::PredictiveSystem(Range range, bool scaled)
    : Calibrated(kSides),
      range_(range),
      scaled_(scaled),
      integrals_(std::make_shared<Integrals>()) {
  requireRange(range);
}

PredictiveSystem PredictiveSystem::calibrate(const Points& points, Values y, Level level,
                                             Range range, const Conditions& conditions) {
  PredictiveSystem method(range, given(points.scales));
  Calibration::Scores sides(kSides, Array<double>(y.size()));
  for (std::size_t side = 0; side < kSides; ++side) method.score(points, y, side, sides[side]);
  method.calibrateOn(Calibration(std::move(sides), Strata(y.size(), conditions, {}), level));
  return method;
}

Bands PredictiveSystem::checked(const Points& points, std::size_t rows) const {
  requireLength("predictions", points.predictions.size(), rows);
  if (rows > 0) requireSameUse("scales", given(points.scales), scaled_);
  if (given(points.scales)) requireLength("scales", points.scales.size(), rows);
  return points.bands();
}

void PredictiveSystem::score(const Points& points, Values y, std::size_t side,
                             Output scores) const {
  if (side >= kSides) refuse("side", "must be a side of the calibration", side);
  requireLength("the scores", scores.size(), y.size());
  bandScores(checked(points, y.size()), y, side == kResiduals ? Side::kUpper : Side::kLower, range_,
             scores);
}

std::size_t PredictiveSystem::predictInto(const Points& points, const Query& query,
                                          const IntervalsOut& out) const {
  const std::size_t rows = points.predictions.size();
  out.requireRows(rows);
  const EndThresholds ends(calibration(), Sides::kEqualTailed, query, rows);
  return bandIntervals(checked(points, rows), ends.lower, ends.upper, range_, out);
}

void PredictiveSystem::cdfInto(const Points& points, Values y, const Query& query, double tau,
                               Output out) const {
  if (!(tau >= 0 && tau <= 1)) refuseOption("tau", "must be from 0 to 1", tau);
  requireLength("the probabilities", out.size(), y.size());
  const Array<std::int32_t> groups = calibration().groupsOf(query, y.size());
  predictiveCdf(rankedResiduals(calibration()), checked(points, y.size()), y, groups, query.weights,
                tau, range_, out);
}

void PredictiveSystem::exceedanceInto(const Points& points, Values y, const Query& query,
                                      double tau, Output out) const {
  cdfInto(points, y, query, tau, out);
  for (double& probability : out) probability = 1 - probability;
}

void PredictiveSystem::percentileInto(const Points& points, double level, const Query& query,
                                      Output out) const {
  if (!(level > 0 && level < 1)) refuseOption("levels", "must be above 0 and below 1", level);
  const bool upper = level >= 0.5;
  Query tails = query;
  tails.alpha = kSides * (upper ? decimalComplement(level) : level);
  const RowThresholds thresholds = calibration().thresholds(tails, out.size(), upper ? 1 : 0);
  bandEnds(checked(points, out.size()), thresholds, upper ? Side::kUpper : Side::kLower, range_,
           out);
}

Matrix<const double> PredictiveSystem::integrals(const RankedScores& residuals) const {
  const std::scoped_lock locked(integrals_->lock);
  Array<double>& values = integrals_->values;
  const std::size_t rows = residuals.scores.size();
  if (values.empty()) {
    values = Array<double>(2 * rows);
    crpsIntegrals(residuals, {values.data(), rows, 2});
  }
  return {values.data(), rows, 2};
}

// A copy of this method may share the old integrals.
void PredictiveSystem::dropDerived() { integrals_ = std::make_shared<Integrals>(); }

void PredictiveSystem::crpsInto(const Points& points, Values y, const Query& query,
                                Output out) const {
  requireLength("the scores", out.size(), y.size());
  const Array<std::int32_t> groups = calibration().groupsOf(query, y.size());
  const RankedScores residuals = rankedResiduals(calibration());
  predictiveCrps(residuals, integrals(residuals), checked(points, y.size()), y, groups, range_,
                 out);
}

Intervals PredictiveSystem::predict(const Points& points, const Query& query) const {
  Intervals intervals(points.predictions.size());
  predictInto(points, query, intervals.out());
  return intervals;
}

std::vector<double> PredictiveSystem::cdf(const Points& points, Values y, const Query& query,
                                          double tau) const {
  std::vector<double> out(y.size());
  cdfInto(points, y, query, tau, out);
  return out;
}

std::vector<double> PredictiveSystem::exceedance(const Points& points, Values y, const Query& query,
                                                 double tau) const {
  std::vector<double> out(y.size());
  exceedanceInto(points, y, query, tau, out);
  return out;
}

std::vector<double> PredictiveSystem::percentile(const Points& points, double level,
                                                 const Query& query) const {
  std::vector<double> out(points.predictions.size());
  percentileInto(points, level, query, out);
  return out;
}

std::vector<double> PredictiveSystem::crps(const Points& points, Values y,
                                           const Query& query) const {
  std::vector<double> out(y.size());
  crpsInto(points, y, query, out);
  return out;
}

void PredictiveSystem::state(Archive& archive) {
  archive.field("range", range_);
  archive.field("scaled", scaled_);
  calibrationState(archive, kSides);
}

}  // namespace coverset
