#include "coverset/learners/table_regressor.h"

#include "coverset/base/error.h"
#include "coverset/learners/quantile_lines.h"

namespace coverset {
namespace {

constexpr std::size_t kComponents = Smoothing::kComponents;

}  // namespace

struct TableRegressor::RowDensity {
  OutcomeDistribution distribution;
  Smoothing smoothing;
  TargetScale unit;

  void mixture(Output result) const {
    double slices[Smoothing::kSlicePoints];
    Smoothing::slice(distribution, slices);
    smoothing.mixture(slices, result);
  }
};

TableRegressor TableRegressor::fit(const TrainingRows& rows, const RegressionLearner& learner,
                                   Progress progress) {
  rows.check();
  TableRegressor model;
  Table x;
  model.encoder_ = FeatureEncoder::fit(rows.raw, rows.categories,
                                       {rows.y, 0, rows.clusters, rows.frozenColumn}, x);
  model.learned_ = learner.learn({x, rows.y, rows.clusters}, progress);
  return model;
}

LearnedRegression& TableRegressor::learned() const {
  if (!learned_) refuseAs("invalid-input", "model", "must be fitted or restored");
  return *learned_;
}

PredictedBands TableRegressor::bands(const Table& raw) const {
  const TargetScale unit = choice().unit;
  PredictedBands result{Column(raw.rows), Column(raw.rows), Column(raw.rows), Column(raw.rows)};
  for (std::size_t i = 0; i < raw.rows;) {
    for (const auto& [center, band] :
         learned_->bands(encoder_.apply(raw.slice(i, Forest::kChunkRows)))) {
      result.centers[i] = unit.restore(center);
      result.lower[i] = unit.restore(band.lower);
      result.upper[i] = unit.restore(band.upper);
      result.scales[i++] = band.scale;
    }
  }
  return result;
}

Table TableRegressor::mapDensities(const Table& raw, std::size_t width, Values arguments,
                                   RowWriter write) const {
  const TargetScale unit = choice().unit;
  Table result(raw.rows, width);
  for (std::size_t first = 0; first < raw.rows; first += Forest::kChunkRows) {
    const auto [forecast, rule] =
        learned_->densities(encoder_.apply(raw.slice(first, Forest::kChunkRows)));
    if (!forecast.has(rule.source))
      refuseAs("invalid-input", "model", "must be fitted for densities");
    for (std::size_t i = 0; i < forecast.centers.size(); ++i) {
      write({forecast.distribution(rule.source, i), rule.smoothing, unit}, arguments,
            result.row(first + i));
    }
  }
  return result;
}

Table TableRegressor::mixtures(const Table& raw) const {
  return mapDensities(raw, 2 * kComponents, {}, [](const RowDensity& density, Values, Output row) {
    density.mixture(row);
    for (std::size_t k = 0; k < kComponents; ++k) {
      row[k] = density.unit.restore(row[k]);
      row[kComponents + k] *= density.unit.scale;
    }
  });
}

Table TableRegressor::binMasses(const Table& raw, Values edges) const {
  if (edges.size() < 2) refuse("binEdges", "must have at least 2 values", edges.size());
  requireNumbers("binEdges", edges);
  return mapDensities(raw, edges.size() - 1, choice().unit.shrink(edges),
                      [](const RowDensity& density, Values shrunk, Output row) {
                        double mixture[2 * kComponents];
                        density.mixture(mixture);
                        mixtureBinMasses(mixture, shrunk, row);
                      });
}

Table TableRegressor::quantiles(const Table& raw, Values levels) const {
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (!(levels[i] > (i > 0 ? levels[i - 1] : 0) && levels[i] < 1))
      refuse("levels", "must increase between 0 and 1", levels[i], i);
  }
  return mapDensities(raw, levels.size(), levels,
                      [](const RowDensity& density, Values asked, Output row) {
                        density.distribution.quantiles(asked, row);
                        for (double& value : row) value = density.unit.restore(value);
                      });
}

void TableRegressor::parts(Archive& archive) {
  archive(encoder_);
  if (!archive.reads()) return learned().save(archive);
  auto saved = std::make_unique<ModelStack>();
  saved->parts(archive);
  if (QuantileLines::isSavedIn(*saved)) {
    learned_ = std::make_unique<QuantileLines>(saved->unit, std::move(saved->linear));
  } else {
    archive.require(saved->hasCenter());
    learned_ = std::move(saved);
  }
}

}  // namespace coverset
