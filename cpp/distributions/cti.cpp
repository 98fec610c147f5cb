#include "coverset/distributions/cti.h"

#include "coverset/base/error.h"
#include "coverset/distributions/pit.h"

namespace coverset {

CTI::CTI(CTIOptions options)
    : options_(options), plainMasses_(options.score == DensityScore::kHpd) {
  requireRange(options.range);
}

CTI CTI::calibrate(const Forecasts& forecasts, Values y, Level level, CTIOptions options,
                   const Conditions& conditions) {
  CTI method(options);
  Array<double> scores(y.size());
  method.score(forecasts, y, scores);
  method.calibrateOn(std::move(scores), conditions, level);
  return method;
}

CTI CTI::calibrateOnLogDensities(Values logDensities, Level level, CTIOptions options,
                                 const Conditions& conditions) {
  CTI method(options);
  Array<double> scores(logDensities.size());
  method.scoreLogDensities(logDensities, scores);
  method.calibrateOn(std::move(scores), conditions, level);
  return method;
}

Regions CTI::predict(const Forecasts& forecasts, const Query& query) const {
  Regions regions{options_.range};
  densityRegions(forecasts, options_.score, calibration().thresholds(query, forecasts.rows()),
                 regions, use());
  return regions;
}

void CTI::score(const Forecasts& forecasts, Values y, Output scores) const {
  requireLength("y", y.size(), forecasts.rows());
  requireLength("the scores", scores.size(), y.size());
  densityScores(forecasts, options_.score, y, options_.range, scores, use());
}

void CTI::scoreLogDensities(Values logDensities, Output scores) const {
  requireDensityScore();
  densityScores(logDensities, scores);
}

void CTI::requireDensityScore() const {
  if (options_.score == DensityScore::kDensity) return;
  refuseAs("invalid-option", "score", R"(must be "density": "hpd" needs a distribution)");
}

void CTI::publish(Output scores) const {
  if (options_.score == DensityScore::kHpd) publishPit(scores, PitScale::kPosition);
}

void CTI::state(Archive& archive) {
  archive.field("score", options_.score);
  archive.field("range", options_.range);
  archive.optional("plainMasses", plainMasses_, false);
  calibrationState(archive);
}

}  // namespace coverset
