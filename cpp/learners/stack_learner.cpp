#include "coverset/learners/stack_learner.h"

#include <cmath>

#include "coverset/base/order.h"
#include "coverset/calibration/rank.h"
#include "coverset/learners/forest_budget.h"
#include "coverset/learners/forest_tuning.h"
#include "coverset/learners/linear_algebra.h"
#include "coverset/learners/model_stack.h"
#include "coverset/learners/ridge.h"

namespace coverset {
namespace {

using Use = RegressorUse;

// A few seconds of multiplications, and cells: the most that ridge may take when nobody asked for
// it.
constexpr double kRidgeBudget = 1e10;
constexpr double kRidgeCells = 3e7;
constexpr double kMaxQuadraticTerms = 120;
// A correcting forest doubles the model's size, so it must remove this share of squared error.
constexpr double kLeastCorrection = 0.01;
constexpr double kSmallLeafShare = 0.3;
constexpr std::size_t kTrialTrees = 60;

bool ridgeIsAffordable(const Table& x, std::uint32_t degree) {
  const double rows = x.rows;
  const double terms = polynomialTermCount(x.columns, degree);
  if (degree > 1 && terms > std::min(kMaxQuadraticTerms, rows / 4)) return false;
  return terms * rows <= kRidgeCells &&
         terms * std::min(terms, rows) * (2 * rows + 2400) <= kRidgeBudget;
}

// One stack on its way to being fitted, to one version of the targets.
class StackFit {
 public:
  StackFit(const EncodedRows& rows, TargetScale unit, const StackOptions& options,
           const std::optional<RegressorChoice>& like)
      : x_(rows.x),
        clusters_(rows.clusters),
        options_(options),
        like_(like),
        y_(unit.shrink(rows.y)) {
    model_->unit = unit;
  }

  void fitCenter(Progress progress);
  // Half the width that split conformal would need for these outcomes.
  [[nodiscard]] double margin(Values outcomes) const;
  // Fits what the use needs beyond the center.
  std::unique_ptr<ModelStack> finish(Progress progress);

 private:
  [[nodiscard]] RidgeFit bestRidge() const;
  [[nodiscard]] ForestOptions optionsFor(ForestStage stage) const {
    return stageOptions(stage, x_.rows, options_.tuning, clusters_);
  }
  [[nodiscard]] TunedForest tune(const Table& x, Values y, const ForestOptions& forest,
                                 Progress progress) const {
    return tuneForest(x, y, forest, options_.tuning.leafSize > 0, progress);
  }
  // The features of the errors' forest. `sample` receives the forecast of the first chunk.
  Table describeRows(Forecast& sample);
  // Grows the errors' forest, and adds its predictions to the sample.
  void growErrors(const Table& features, Values y, const ForestOptions& forest, Forecast& sample,
                  Progress progress);
  void fitBand(const Table& features, Values errors, Forecast& sample, Progress progress);
  void fitDensity(const Table& features, Values errors, Forecast& sample, Progress progress);
  void dropIdleTrees();

  const Table& x_;
  Indices clusters_;
  const StackOptions& options_;
  const std::optional<RegressorChoice>& like_;
  Column y_;
  // Each row's center as predicted without that row.
  Column centers_;
  std::unique_ptr<ModelStack> model_ = std::make_unique<ModelStack>();
};

// Empty if ridge is not a candidate.
RidgeFit StackFit::bestRidge() const {
  RidgeFit best;
  if (options_.center == CenterModel::kForest) return best;
  const bool chosen = options_.center == CenterModel::kRidge || options_.tuning.degree > 0;
  const std::uint32_t first = std::max(options_.tuning.degree, 1U);
  for (std::uint32_t degree = first; degree == first || (!chosen && degree == 2); ++degree) {
    if (!chosen && !ridgeIsAffordable(x_, degree)) break;
    const RidgeProblem problem(x_, y_, degree);
    RidgeFit fit = problem.solve(problem.tune().penalty, x_.rows);
    if (best.model.empty() || meanSquare(fit.leftOutResiduals) < meanSquare(best.leftOutResiduals))
      best = std::move(fit);
  }
  return best;
}

void StackFit::fitCenter(Progress progress) {
  RidgeFit ridge = bestRidge();
  if (options_.center == CenterModel::kRidge) {
    model_->linear = std::move(ridge.model);
    centers_ = difference(y_, ridge.leftOutResiduals);
    return;
  }
  ForestOptions forest = optionsFor(ForestStage::kTargets);
  if (options_.use == Use::kCenter) forest.target = ForestOptions::Target::kMean;
  const TunedForest plan = tune(x_, y_, forest, progress.part(0.05, 0.15));
  model_->targets = Forest::fit(x_, y_, plan.options, progress.part(0.15, 0.5));

  // Each start is tried with and without a forest on its residuals, which removes much of a
  // forest's bias and adds what ridge can't express.
  enum Start : std::uint8_t { kFromForest, kFromRidge };
  const Column ofForest = difference(y_, model_->targets.means(x_, OutOfBag{}));
  const Values residuals[] = {ofForest, ridge.leftOutResiduals};
  const std::size_t last = ridge.model.empty() ? kFromForest : kFromRidge;
  std::size_t start = kFromForest;
  std::optional<TunedForest> correction;
  double leastError = kInfinity;
  for (std::size_t k = like_ ? last : std::size_t{kFromForest}; k <= last; ++k) {
    const double plain = k == kFromForest ? plan.error : meanSquare(residuals[k]);
    const TunedForest corrected = tune(x_, residuals[k], optionsFor(ForestStage::kCorrection),
                                       progress.part(0.5 + 0.1 * k, 0.6 + 0.1 * k));
    const bool corrects = corrected.error < (1 - kLeastCorrection) * plain;
    if (const double error = corrects ? corrected.error : plain; error < leastError) {
      leastError = error;
      start = k;
      correction = corrects ? std::optional(corrected) : std::nullopt;
    }
  }
  if (start == kFromRidge) model_->linear = std::move(ridge.model);
  centers_ = difference(y_, residuals[start]);
  if (correction) {
    if (options_.tuning.trees == 0 && options_.tuning.folds == 0)
      correction->options.trees = treesToQuieten(correction->noise, correction->error, x_.rows);
    model_->correction =
        Forest::fit(x_, residuals[start], correction->options, progress.part(0.7, 1));
    addScaled(centers_, 1, model_->correction.means(x_, OutOfBag{}));
  }
}

double StackFit::margin(Values outcomes) const {
  Column errors(outcomes.size());
  for (std::size_t i = 0; i < errors.size(); ++i)
    errors[i] = std::abs(outcomes[i] - model_->unit.restore(centers_[i]));
  return trimmedMaximum(errors, options_.alpha * double(errors.size()));
}

Table StackFit::describeRows(Forecast& sample) {
  const Forest& targets = model_->targets;
  // Among many similar rows, a left-out prediction is their mean less a share of the row's own
  // target. A forest can read that target back from it, and would look far better than it is.
  if (!targets.empty() && targets.leafShare(x_.slice(0, Forest::kChunkRows)) > kSmallLeafShare)
    model_->description =
        model_->linear.empty() ? RowDescription::kCenterAndDisagreement : RowDescription::kCenter;
  Table features(x_.rows, x_.columns + 2);
  for (std::size_t first = 0; first < x_.rows; first += Forest::kChunkRows) {
    const Table rows = x_.slice(first, Forest::kChunkRows);
    Forecast chunk{toColumn(Values(centers_).subspan(first, rows.rows)), {}, {}};
    if (!targets.empty()) chunk.targets = targets.predict(rows, OutOfBag{first}, first == 0);
    std::ranges::copy(model_->errorFeatures(rows, chunk).values, features.row(first).data());
    if (first == 0) sample = std::move(chunk);
  }
  return features;
}

void StackFit::growErrors(const Table& features, Values y, const ForestOptions& forest,
                          Forecast& sample, Progress progress) {
  model_->errors = Forest::fit(features, y, forest, progress);
  sample.errors = model_->errors.predict(features.slice(0, Forest::kChunkRows), OutOfBag{});
}

void StackFit::fitBand(const Table& features, Values errors, Forecast& sample, Progress progress) {
  Column sizes = toColumn(errors);
  for (double& size : sizes) size = std::abs(size);
  const TunedForest plan =
      tune(features, sizes, optionsFor(ForestStage::kErrors), progress.part(0.1, 0.3));
  growErrors(features, errors, plan.options, sample, progress.part(0.3, 0.9));

  const BandRule::Shape first = options_.use == Use::kAnyBand  ? BandRule::kCenter
                                : options_.use == Use::kSpread ? BandRule::kSpread
                                                               : BandRule::kQuantiles;
  const BandRule::Shape last = options_.use == Use::kSpread ? first : BandRule::kShortest;
  model_->bandRule = like_ ? like_->band : chooseBandRule(sample, y_, options_.alpha, first, last);
  if (model_->bandRule.source != Forecast::kErrors) model_->errors = {};
}

void StackFit::fitDensity(const Table& features, Values errors, Forecast& sample,
                          Progress progress) {
  const auto grow = [&](Forecast::Source source, const ForestOptions& forest, Progress part) {
    growErrors(features, source == Forecast::kErrors ? errors : y_, forest, sample, part);
    return chooseDensityRule(sample, source, y_);
  };
  DensityRule& chosen = model_->densityRule;
  // Squared error says little of the leaf size that a density needs, so likelihood chooses it.
  const ForestOptions first = optionsFor(ForestStage::kErrors);
  ForestOptions best = first;
  for (const Forecast::Source source : {Forecast::kErrors, Forecast::kModes}) {
    ForestOptions trial = first;
    trial.trees = std::min(first.trees, kTrialTrees);
    for (double last = -kInfinity;
         trial.leafSize == first.leafSize ||
         (options_.tuning.leafSize == 0 && trial.leafSize < features.rows);
         trial.leafSize *= 3) {
      const DensityRule rule = grow(source, trial, {});
      if (!(rule.fit > last)) break;
      last = rule.fit;
      if (rule.fit <= chosen.fit) continue;
      chosen = rule;
      best.leafSize = trial.leafSize;
    }
    progress.report(source == Forecast::kErrors ? 0.3 : 0.6);
  }
  chosen = grow(chosen.source, best, progress.part(0.6, 1));
  if (model_->targets.empty()) return;
  if (const DensityRule plain = chooseDensityRule(sample, Forecast::kTargets, y_);
      plain.fit > chosen.fit) {
    chosen = plain;
    model_->errors = {};
  }
}

void StackFit::dropIdleTrees() {
  ModelStack& model = *model_;
  const bool hasSpreads =
      options_.use == Use::kDensity || model.bandRule.shape != BandRule::kCenter;
  const bool readsTargets = hasSpreads && model.errors.empty();
  if (!readsTargets) model.targets.dropOutcomes();
  if (!readsTargets && !model.linear.empty()) model.targets = {};
  // Quantiles of the targets leave the center only the point predictions.
  const double ofCenter = readsTargets && model.bandRule.shape != BandRule::kSpread ? 0.03 : 1;
  const WeighedForest forests[] = {
      {&model.targets, 1}, {&model.correction, ofCenter}, {&model.errors, 0.5}};
  keepTreesInBudget(forests, x_.rows, options_.tuning);
}

std::unique_ptr<ModelStack> StackFit::finish(Progress progress) {
  if (options_.use != Use::kCenter) {
    // One chunk is enough rows to choose on.
    Forecast sample;
    const Table features = describeRows(sample);
    const Column errors = difference(y_, centers_);
    if (options_.use == Use::kDensity) {
      fitDensity(features, errors, sample, progress.part(0.1, 1));
    } else {
      fitBand(features, errors, sample, progress);
    }
  }
  dropIdleTrees();
  return std::move(model_);
}

}  // namespace

Names namesOf(CenterModel) {
  static constexpr std::array kNames{"auto", "forest", "ridge"};
  return kNames;
}

Names namesOf(RegressorUse) {
  static constexpr std::array kNames{"any-band", "center", "spread", "quantile-band", "density"};
  return kNames;
}

RegressorUse useOf(BandRule::Shape shape) {
  return shape == BandRule::kCenter   ? Use::kCenter
         : shape == BandRule::kSpread ? Use::kSpread
                                      : Use::kQuantileBand;
}

StackLearner::StackLearner(StackOptions options) : options_(options) {
  requireLevel({options.alpha});
}

std::unique_ptr<LearnedRegression> StackLearner::learn(const EncodedRows& rows,
                                                       Progress progress) const {
  StackOptions options = options_;
  if (const auto& other = like()) {
    options.tuning.degree = other->degree;
    if (other->degree == 0) options.center = CenterModel::kForest;
    if (options.use != Use::kDensity && other->band.shape == BandRule::kCenter)
      options.use = Use::kCenter;
  }
  const Column tamed =
      options.center == CenterModel::kRidge
          ? Column()
          : tameOutliers(rows.x, rows.y, options.alpha, options.tuning.seed, rows.clusters);
  const Progress centering = progress.part(0, options.use == Use::kCenter ? 1 : 0.65);
  const auto centered = [&](Values y, Progress part) {
    auto fit = std::make_unique<StackFit>(EncodedRows{rows.x, y, rows.clusters}, unitFor(y),
                                          options, like());
    fit->fitCenter(part);
    return fit;
  };
  auto best = centered(rows.y, centering.part(0, tamed.empty() ? 1 : 0.5));
  if (!tamed.empty()) {
    // Extreme targets may be noise or may be signal, so the fit is tried both ways.
    auto robust = centered(tamed, centering.part(0.5, 1));
    if (robust->margin(rows.y) < best->margin(rows.y)) best.swap(robust);
  }
  return best->finish(progress.part(0.65, 1));
}

}  // namespace coverset
