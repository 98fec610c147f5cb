// Every choice here is judged on out-of-bag or leave-one-out predictions of the training rows.
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/calibration/rank.h"
#include "coverset/learners/forest_tuning.h"
#include "coverset/learners/linear_algebra.h"
#include "coverset/learners/quantile_regression.h"
#include "coverset/learners/ridge.h"
#include "coverset/learners/table_regressor.h"

namespace coverset {
namespace {

using Model = RegressorOptions::Model;
using Use = RegressorOptions::Use;
using Target = ForestOptions::Target;

// A few seconds of multiplications, and cells: the most that ridge may take when nobody asked for
// it.
constexpr double kRidgeBudget = 1e10;
constexpr double kRidgeCells = 3e7;
constexpr double kMaxQuadraticTerms = 120;
// A correcting forest doubles the model's size, so it must remove this share of squared error.
constexpr double kLeastCorrection = 0.01;
// Just enough to make a quantile fit unique when columns are collinear or outnumber the rows.
constexpr double kQuantilePenalty = 1e-3;
constexpr std::size_t kLeastErrorLeaf = 8;
constexpr double kSmallLeafShare = 0.2;
constexpr std::size_t kTrialTrees = 60;

bool ridgeIsAffordable(const Table& x, std::uint32_t degree) {
  const double rows = x.rows;
  const double terms = polynomialTermCount(x.columns, degree);
  if (degree > 1 && terms > std::min(kMaxQuadraticTerms, rows / 4)) return false;
  return terms * rows <= kRidgeCells &&
         terms * std::min(terms, rows) * (2 * rows + 2400) <= kRidgeBudget;
}

// Empty if ridge is not a candidate.
RidgeFit bestRidge(const Table& x, Values y, const RegressorOptions& options) {
  RidgeFit best;
  if (options.model == Model::kForest) return best;
  const bool required = options.model == Model::kRidge;
  const std::uint32_t first = std::max(options.degree, 1U);
  const std::uint32_t last = required || options.degree > 0 ? first : 2;
  for (std::uint32_t degree = first; degree <= last; ++degree) {
    if (!required && options.degree == 0 && !ridgeIsAffordable(x, degree)) break;
    const RidgeProblem problem(x, y, degree);
    RidgeFit fit = problem.solve(problem.tune().penalty, x.rows);
    if (best.model.empty() || meanSquare(fit.leftOutResiduals) < meanSquare(best.leftOutResiduals))
      best = std::move(fit);
  }
  return best;
}

// Half the width that split conformal would need.
double margin(TargetScale unit, Values centers, Values y, double alpha) {
  Column errors(y.size());
  for (std::size_t i = 0; i < y.size(); ++i) errors[i] = std::abs(y[i] - unit.restore(centers[i]));
  return trimmedMaximum(errors, alpha * double(y.size()));
}

// `stage` gives each forest its own bags.
ForestOptions forestOptions(const Table& x, Target target, std::size_t leastLeaf,
                            std::uint64_t stage, const RegressorOptions& options) {
  const std::size_t trees = options.trees > 0 ? options.trees : defaultTreeCount(x.rows);
  return {
      target,          0, trees, std::max(leastLeaf, options.leafSize), options.seed * 4 + stage,
      options.clusters};
}

TunedForest planForest(const Table& x, Values y, Target target, std::size_t leastLeaf,
                       std::uint64_t stage, const RegressorOptions& options, Progress progress) {
  return tuneForest(x, y, forestOptions(x, target, leastLeaf, stage, options), options.leafSize > 0,
                    progress);
}

}  // namespace

Column TableRegressor::fitCenter(const Table& x, Values y, const RegressorOptions& options,
                                 Progress progress) {
  RidgeFit ridge = bestRidge(x, y, options);
  if (options.model == Model::kRidge) {
    linear_ = std::move(ridge.model);
    return difference(y, ridge.leftOutResiduals);
  }
  const Target target = options.use == Use::kCenter ? Target::kMean : Target::kDistribution;
  const TunedForest plan = planForest(x, y, target, 1, 0, options, progress.part(0.05, 0.15));
  targets_ = Forest::fit(x, y, plan.options, progress.part(0.15, 0.5));

  // Each start is tried with and without a forest on its residuals, which removes much of a
  // forest's bias and adds what ridge can't express.
  const Column starts[] = {difference(y, targets_.means(x, 0)), ridge.leftOutResiduals};
  std::size_t start = 0;
  std::optional<ForestOptions> correction;
  double leastError = kInfinity;
  const bool keepsRidge = options.like != nullptr && !ridge.model.empty();
  for (std::size_t k = keepsRidge ? 1 : 0; k < (ridge.model.empty() ? 1 : 2); ++k) {
    const double plain = k == 0 ? plan.error : meanSquare(starts[k]);
    const TunedForest corrected = planForest(x, starts[k], Target::kMean, 2, 1, options,
                                             progress.part(0.5 + 0.1 * k, 0.6 + 0.1 * k));
    const bool corrects = corrected.error < (1 - kLeastCorrection) * plain;
    if (const double error = corrects ? corrected.error : plain; error < leastError) {
      leastError = error;
      start = k;
      correction = corrects ? std::optional(corrected.options) : std::nullopt;
    }
  }
  if (start == 1) linear_ = std::move(ridge.model);
  Column centers = difference(y, starts[start]);
  if (correction) {
    correction_ = Forest::fit(x, starts[start], *correction, progress.part(0.7, 1));
    addScaled(centers, 1, correction_.means(x, 0));
  }
  return centers;
}

void TableRegressor::fitOneForest(const Table& x, Values y, const RegressorOptions& options,
                                  Progress progress) {
  ForestOptions forest = forestOptions(x, Target::kDistribution, 1, 0, options);
  if (options.leafSize == 0)
    forest = tuneForest(x, y, forest, false, progress.part(0, 0.2)).options;
  targets_ = Forest::fit(x, y, forest, progress.part(0.2, 1));
  Forecast sample;
  sample.targets = targets_.predict(x.slice(0, Forest::kChunkRows), 0);
  sample.centers = sample.targets.means;
  densityRule_ = chooseDensityRule(sample, Forecast::kTargets, y);
}

void TableRegressor::fitDensity(const Table& features, Values y, Values errors, Forecast& sample,
                                const RegressorOptions& options, Progress progress) {
  const auto grow = [&](std::uint32_t source, const ForestOptions& forest, Progress part) {
    errors_ = Forest::fit(features, source == Forecast::kErrors ? errors : y, forest, part);
    sample.errors = errors_.predict(features.slice(0, Forest::kChunkRows), 0);
    return chooseDensityRule(sample, source, y);
  };
  // Squared error says little of the leaf size that a density needs, so likelihood chooses it.
  ForestOptions best = forestOptions(features, Target::kErrors, kLeastErrorLeaf, 2, options);
  const ForestOptions first = best;
  for (const std::uint32_t source : {Forecast::kErrors, Forecast::kModes}) {
    ForestOptions trial = first;
    trial.trees = std::min(first.trees, kTrialTrees);
    for (double last = -kInfinity; trial.leafSize == first.leafSize ||
                                   (options.leafSize == 0 && trial.leafSize < features.rows);
         trial.leafSize *= 3) {
      const DensityRule rule = grow(source, trial, {});
      if (!(rule.fit > last)) break;
      last = rule.fit;
      if (rule.fit <= densityRule_.fit) continue;
      densityRule_ = rule;
      best.leafSize = trial.leafSize;
    }
    progress.report(0.3 * source);
  }
  densityRule_ = grow(densityRule_.source, best, progress.part(0.6, 1));
  if (targets_.empty()) return;
  if (const DensityRule plain = chooseDensityRule(sample, Forecast::kTargets, y);
      plain.fit > densityRule_.fit) {
    densityRule_ = plain;
    errors_ = {};
  }
}

void TableRegressor::fitRule(const Table& x, Values y, Column centers,
                             const RegressorOptions& options, Progress progress) {
  // Among many similar rows, a left-out prediction is their mean less a share of the row's own
  // target. A forest can read that target back from it, and would look far better than it is.
  describesRows_ =
      !targets_.empty() && targets_.leafShare(x.slice(0, Forest::kChunkRows)) > kSmallLeafShare ? 1
                                                                                                : 0;
  // The first chunk is kept, and is enough rows to choose on.
  Forecast sample;
  Table features(x.rows, x.columns + 2);
  for (std::size_t first = 0; first < x.rows; first += Forest::kChunkRows) {
    const Table rows = x.slice(first, Forest::kChunkRows);
    Forecast chunk{Column(&centers[first], &centers[first] + rows.rows), {}, {}};
    if (!targets_.empty()) chunk.targets = targets_.predict(rows, first);
    std::ranges::copy(errorFeatures(rows, chunk).values, features.row(first).data());
    if (first == 0) sample = std::move(chunk);
  }
  const Column errors = difference(y, centers);
  if (options.use == Use::kDensity)
    return fitDensity(features, y, errors, sample, options, progress.part(0.1, 1));
  Column sizes = errors;
  for (double& size : sizes) size = std::abs(size);
  const TunedForest plan = planForest(features, sizes, Target::kErrors, kLeastErrorLeaf, 2, options,
                                      progress.part(0.1, 0.3));
  errors_ = Forest::fit(features, errors, plan.options, progress.part(0.3, 0.9));
  sample.errors = errors_.predict(features.slice(0, Forest::kChunkRows), 0);

  const std::uint32_t first = options.use == Use::kAnyBand  ? BandRule::kCenter
                              : options.use == Use::kSpread ? BandRule::kSpread
                                                            : BandRule::kQuantiles;
  bandRule_ = options.like != nullptr
                  ? options.like->bandRule_
                  : chooseBandRule(sample, y, options.alpha, first,
                                   options.use == Use::kSpread ? first : BandRule::kShortest);
  if (bandRule_.source != Forecast::kErrors) errors_ = {};
}

TableRegressor TableRegressor::fit(const Table& raw, Indices categories, Values y,
                                   RegressorOptions options, Progress progress) {
  requireLevel({options.alpha});
  if (raw.rows == 0) refuse("features", "must have at least 1 row", 0);
  requireFinite("y", y);
  const TableRegressor* like = options.like;
  if (like != nullptr) {
    options.degree = like->choice().degree;
    if (options.degree == 0) options.model = Model::kForest;
    if (options.use != Use::kDensity && like->bandRule_.shape == BandRule::kCenter)
      options.use = Use::kCenter;
  }
  const auto unitFor = [&](Values values) {
    return like != nullptr ? like->unit_ : TargetScale::fit(values);
  };
  TableRegressor model;
  Table x;
  model.encoder_ =
      FeatureEncoder::fit(raw, categories, {y, 0, options.clusters, options.frozenColumn}, x);
  model.unit_ = unitFor(y);
  Column target = model.unit_.shrink(y);
  if (options.model == Model::kLinearQuantile) {
    const double levels[] = {0.5, options.alpha / 2, 1 - options.alpha / 2};
    model.linear_ =
        fitQuantileRegression(x, target, levels, kQuantilePenalty, std::max(options.degree, 1U));
    model.bandRule_.shape = BandRule::kQuantiles;
    return model;
  }
  if (options.model == Model::kOneForest) {
    model.fitOneForest(x, target, options, progress);
    return model;
  }
  const bool needsRule = options.use != Use::kCenter;
  const Column tamed = options.model == Model::kRidge
                           ? Column()
                           : tameOutliers(x, y, options.alpha, options.seed, options.clusters);
  const Progress centering = progress.part(0, needsRule ? 0.65 : 1);
  Column centers = model.fitCenter(x, target, options, centering.part(0, tamed.empty() ? 1 : 0.5));
  if (!tamed.empty()) {
    // Extreme targets may be noise or may be signal, so the fit is tried both ways.
    TableRegressor robust;
    robust.unit_ = unitFor(tamed);
    Column robustTarget = robust.unit_.shrink(tamed);
    Column robustCenters = robust.fitCenter(x, robustTarget, options, centering.part(0.5, 1));
    if (margin(robust.unit_, robustCenters, y, options.alpha) <
        margin(model.unit_, centers, y, options.alpha)) {
      robust.encoder_ = std::move(model.encoder_);
      model = std::move(robust);
      target.swap(robustTarget);
      centers.swap(robustCenters);
    }
  }
  if (needsRule) {
    model.fitRule(x, target, std::move(centers), options, progress.part(0.65, 1));
  }
  const bool usesTargets = model.linear_.empty() || options.use == Use::kDensity ||
                           model.bandRule_.shape != BandRule::kCenter;
  if (!usesTargets) model.targets_ = {};
  return model;
}

}  // namespace coverset
