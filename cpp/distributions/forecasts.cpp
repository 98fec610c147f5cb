#include "coverset/distributions/forecasts.h"

#include "coverset/base/error.h"

namespace coverset {
namespace {

Matrix<const double> asColumn(Values values) { return {values.data(), values.size(), 1}; }

void requireLike(Matrix<const double> part, Matrix<const double> first) {
  requireLength("distribution", part.rows, first.rows);
  requireLength("distribution", part.columns, first.columns);
}

}  // namespace

Names namesOf(Family) {
  static constexpr std::array kNames{"normal",  "logNormal", "studentT", "laplace",
                                     "mixture", "quantiles", "samples"};
  return kNames;
}

Forecasts Forecasts::normal(Values mean, Values sd) {
  return {Family::kNormal, asColumn(mean), asColumn(sd)};
}

Forecasts Forecasts::logNormal(Values mean, Values sd) {
  return {Family::kLogNormal, asColumn(mean), asColumn(sd)};
}

Forecasts Forecasts::studentT(Values location, Values scale, Values df) {
  return {Family::kStudentT, asColumn(location), asColumn(scale), asColumn(df)};
}

Forecasts Forecasts::laplace(Values location, Values scale) {
  return {Family::kLaplace, asColumn(location), asColumn(scale)};
}

Forecasts Forecasts::mixture(Matrix<const double> weights, Matrix<const double> means,
                             Matrix<const double> sds) {
  return {Family::kMixture, means, sds, weights};
}

Forecasts Forecasts::quantiles(Values levels, Matrix<const double> values, double tailScale) {
  return {.family = Family::kQuantiles, .first = values, .levels = levels, .tailScale = tailScale};
}

Forecasts Forecasts::samples(Matrix<const double> values, double tailScale) {
  return {.family = Family::kSamples, .first = values, .tailScale = tailScale};
}

void Forecasts::checkShape() const {
  if (family < Family::kMixture) requireLength("distribution", first.columns, 1);
  if (family <= Family::kMixture) requireLike(second, first);
  if (family == Family::kStudentT || family == Family::kMixture) requireLike(third, first);
  if (family == Family::kQuantiles) {
    requireLength("distribution.values", first.columns, levels.size());
  }
  if (first.columns == 0) {
    refuseAs("shape-mismatch", "distribution", "must have at least 1 column", 0);
  }
  if (family == Family::kMixture && first.columns > kMostComponents) {
    refuseAs("too-large", "distribution.means", "must have at most 256 components", first.columns);
  }
  if (!(tailScale >= 0 && tailScale < kInfinity)) {
    refuseOption("distribution.tailScale", "must be a finite number, 0 or more", tailScale);
  }
}

}  // namespace coverset
