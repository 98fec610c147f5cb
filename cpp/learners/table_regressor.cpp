// Prediction. Fitting is in table_regressor_fit.cpp.
#include "coverset/learners/table_regressor.h"

#include <cmath>

#include "coverset/learners/linear_algebra.h"

namespace coverset {

Table TableRegressor::errorFeatures(const Table& x, const Forecast& forecast) const {
  Column spreads(x.rows);
  if (describesRows_ == 0)
    return x.withColumn(linear_.empty() ? spreads : linear_.predict(x).values).withColumn(spreads);
  for (std::size_t i = 0; i < x.rows && forecast.has(Forecast::kTargets); ++i) {
    spreads[i] = forecast.targets.distribution(i).spread(forecast.targets.means[i]);
  }
  return x.withColumn(forecast.centers).withColumn(spreads);
}

Forecast TableRegressor::forecast(const Table& x, bool withDistributions) const {
  Forecast result;
  if (!targets_.empty()) result.targets = targets_.predict(x, {}, withDistributions);
  result.centers = linear_.empty() ? result.targets.means : linear_.predict(x).values;
  if (!correction_.empty()) addScaled(result.centers, 1, correction_.means(x));
  if (withDistributions && !errors_.empty())
    result.errors = errors_.predict(errorFeatures(x, result));
  return result;
}

void TableRegressor::writeBands(const Table& x, Matrix<double> out) const {
  const bool fromQuantileModel = linear_.intercepts.size() == 3;
  const Table ends = fromQuantileModel ? linear_.predict(x) : Table();
  const Forecast rows =
      fromQuantileModel ? Forecast() : forecast(x, bandRule_.shape != BandRule::kCenter);
  for (std::size_t i = 0; i < x.rows; ++i) {
    const Band band = fromQuantileModel ? Band{ends.at(i, 1), ends.at(i, 2), 1}
                                        : bandRule_.withFloor(bandRule_.outline(rows, i));
    const Output row = out.row(i);
    row[0] = unit_.restore(fromQuantileModel ? ends.at(i, 0) : rows.centers[i]);
    row[1] = unit_.restore(band.lower);
    row[2] = unit_.restore(band.upper);
    row[3] = band.scale;
  }
}

void TableRegressor::writeDistributions(const Table& x, Predict what, Values arguments,
                                        Matrix<double> out) const {
  const Forecast rows = forecast(x, true);
  if (!rows.has(densityRule_.source)) throw std::exception();
  const Column edges = unit_.shrink(arguments);
  for (std::size_t i = 0; i < x.rows; ++i) {
    const OutcomeDistribution distribution = rows.distribution(densityRule_.source, i);
    const Output row = out.row(i);
    if (what == Predict::kQuantiles) {
      distribution.quantiles(arguments, row);
      for (double& value : row) value = unit_.restore(value);
      continue;
    }
    double slices[Smoothing::kSlicePoints];
    double mixture[2 * Smoothing::kComponents];
    Smoothing::slice(distribution, slices);
    densityRule_.smoothing.mixture(slices, mixture);
    if (what == Predict::kBinMasses) {
      mixtureBinMasses(mixture, edges, row);
      continue;
    }
    for (std::size_t k = 0; k < Smoothing::kComponents; ++k) {
      row[k] = unit_.restore(mixture[k]);
      row[Smoothing::kComponents + k] = unit_.scale * mixture[Smoothing::kComponents + k];
    }
  }
}

Table TableRegressor::predict(const Table& raw, Predict what, Values arguments) const {
  const std::size_t widths[] = {4, 2 * Smoothing::kComponents, arguments.size() - 1,
                                arguments.size()};
  Table result(raw.rows, widths[std::size_t(what)]);
  for (std::size_t first = 0; first < raw.rows; first += Forest::kChunkRows) {
    const Table x = encoder_.apply(raw.slice(first, Forest::kChunkRows));
    const Matrix<double> out{result.row(first).data(), x.rows, result.columns};
    if (what == Predict::kBands) {
      writeBands(x, out);
    } else {
      writeDistributions(x, what, arguments, out);
    }
  }
  return result;
}

void TableRegressor::state(Archive& archive) {
  archive(encoder_, unit_, linear_, targets_, correction_, errors_, describesRows_, bandRule_,
          densityRule_);
  const std::size_t outputs = linear_.intercepts.size();
  archive.require(outputs == 1 || (outputs == 0 && !targets_.empty()) ||
                  (outputs == 3 && targets_.empty() && correction_.empty() && errors_.empty()));
}

}  // namespace coverset
