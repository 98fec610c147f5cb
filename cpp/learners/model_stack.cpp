#include "coverset/learners/model_stack.h"

#include "coverset/learners/linear_algebra.h"

namespace coverset {

RegressorChoice ModelStack::choice() const {
  return {linear.empty() ? 0 : linear.degree, !correction.empty(), bandRule, unit};
}

bool ModelStack::hasCenter() const {
  return linear.empty() ? !targets.empty() : linear.outputs() == 1;
}

Table ModelStack::errorFeatures(const Table& x, const Forecast& forecast) const {
  Column spreads(x.rows);
  if (description == RowDescription::kNone)
    return x.withColumn(linear.empty() ? spreads : linear.predict(x).values).withColumn(spreads);
  if (description == RowDescription::kCenterAndSpread) {
    for (std::size_t i = 0; i < x.rows && forecast.has(Forecast::kTargets); ++i)
      spreads[i] = forecast.targets.distribution(i).spread(forecast.targets.means[i]);
  } else if (description == RowDescription::kCenterAndDisagreement && !targets.empty()) {
    spreads = forecast.targets.disagreements;
  }
  return x.withColumn(forecast.centers).withColumn(spreads);
}

Forecast ModelStack::forecast(const Table& x, bool withDistributions) const {
  Forecast result;
  if (!targets.empty()) result.targets = targets.predict(x, std::nullopt, withDistributions);
  result.centers = linear.empty() ? result.targets.means : linear.predict(x).values;
  if (!correction.empty()) addScaled(result.centers, 1, correction.means(x));
  if (withDistributions && !errors.empty())
    result.errors = errors.predict(errorFeatures(x, result));
  return result;
}

std::vector<CenteredBand> ModelStack::bands(const Table& x) const {
  const Forecast rows = forecast(x, bandRule.shape != BandRule::kCenter);
  std::vector<CenteredBand> result(x.rows);
  for (std::size_t i = 0; i < x.rows; ++i)
    result[i] = {rows.centers[i], bandRule.withFloor(bandRule.outline(rows, i))};
  return result;
}

RowDensities ModelStack::densities(const Table& x) const {
  return {forecast(x, true), densityRule};
}

void ModelStack::parts(Archive& archive) {
  archive(unit, linear, targets, correction, errors);
  wideChoice(archive, description, RowDescription::kCenter);
  archive(bandRule, densityRule);
}

}  // namespace coverset
