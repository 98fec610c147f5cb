#include "coverset/calibration/calibrated.h"

#include "coverset/base/error.h"

namespace coverset {

Codes Calibrated::groupCodes(std::span<const Label> ofRows) const {
  const std::optional<Labels>& groups = calibration_.strata().groups();
  requireSameUse("groups", true, groups.has_value());
  return groups.value_or(Labels()).find(ofRows);
}

double Calibrated::threshold(const Query& query, std::size_t column, bool lowerSide) const {
  if (column >= calibration_.strata().width()) refuse("label", "must be a class", column);
  const std::size_t side = lowerSide ? 0 : calibration_.sides() - 1;
  double found = calibration_.thresholds(query, 1, side).matrix().data[column];
  publish({&found, 1});
  return found;
}

std::vector<double> Calibrated::scores() const {
  const Values held = calibration_.scores(calibration_.sides() - 1);
  std::vector<double> published(held.begin(), held.end());
  publish(published);
  return published;
}

void Calibrated::calibrateOn(Calibration scored) {
  requireLength("the sides", scored.sides(), calibration_.sides());
  requireLength("the classes", scored.strata().classes(), separateClasses());
  calibration_ = std::move(scored);
  dropDerived();
}

void Calibrated::compact() { compactKeeping(calibration_.level().alpha); }

void Calibrated::compactKeeping(double secondAlpha) {
  calibration_.compact(secondAlpha);
  dropDerived();
}

std::size_t Calibrated::dropScores() {
  dropDerived();
  return calibration_.dropScores();
}

void Calibrated::calibrateOn(Array<double> scores, const Conditions& conditions, Level level,
                             ByClass byClass) {
  Strata strata(scores.size(), conditions, byClass);
  Calibration::Scores sides(1);
  sides[0] = std::move(scores);
  calibrateOn(Calibration(std::move(sides), std::move(strata), level));
}

void Calibrated::calibrationState(Archive& archive, std::size_t sides) {
  archive.nested("calibration", [&] { calibration_.state(archive, sides, separateClasses()); });
  if (archive.reads()) dropDerived();
}

}  // namespace coverset
