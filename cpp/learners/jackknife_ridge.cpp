#include "coverset/learners/jackknife_ridge.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/packed.h"
#include "coverset/calibration/rank.h"
#include "coverset/learners/linear_algebra.h"
#include "coverset/learners/ridge.h"

namespace coverset {
namespace {

constexpr std::size_t kMaxTuningRows = 2000;
// The closed form rounds differently from a refit, so an outcome that ties with a bound could fall
// just outside it. This margin, on targets of order 1, keeps it in.
constexpr double kRoundingMargin = 1e-12;

}  // namespace

JackknifeRidge JackknifeRidge::fit(const Table& features, Values y, double penalty,
                                   const JackknifeOptions& options) {
  requireNumericFit(features.view(), y, penalty);
  JackknifeRidge result;
  result.encoder_ = FeatureEncoder::identity(features.columns);
  result.solve(features, y, penalty, features.rows, options);
  return result;
}

JackknifeRidge JackknifeRidge::tune(const TrainingRows& rows, const JackknifeOptions& options) {
  rows.check();
  const auto& [raw, categories, y, clusters, frozenColumn] = rows;
  if (!clusters.empty())
    refuseAs("invalid-input", "clusters", "cannot be left out a row at a time");
  const std::size_t leftOut = raw.rows - std::clamp<std::size_t>(raw.rows / 4, 1, kMaxTuningRows);
  const Table tuning = raw.slice(leftOut, raw.rows);
  const Values tuningY = y.subspan(leftOut);
  JackknifeRidge result;
  Table tuningX;
  result.encoder_ =
      FeatureEncoder::fit(tuning, categories, {tuningY, 0, {}, frozenColumn}, tuningX);
  const Column shrunk = TargetScale::fit(tuningY).shrink(tuningY);
  const RidgeProblem problem(tuningX, shrunk, options.degree);
  Table x = result.encoder_.apply(raw);
  std::ranges::copy(tuningX.values, x.row(leftOut).data());
  result.solve(x, y, problem.tune().penalty, leftOut, options);
  return result;
}

void JackknifeRidge::solve(const Table& x, Values y, double penalty, std::size_t leftOut,
                           const JackknifeOptions& options) {
  requireLevel({options.alpha});
  requireRange(options.range);
  alpha_ = options.alpha;
  range_ = options.range;
  unit_ = TargetScale::fitRounded(y);
  RidgeFit fit = RidgeProblem(x, unit_.shrink(y), options.degree).solve(penalty, leftOut, true);
  model_ = std::move(fit.model);
  changes_ = fit.leftOutChanges.transposed();
  residuals_ = std::move(fit.leftOutResiduals);
  for (double& residual : residuals_) residual = std::abs(residual) + kRoundingMargin;
}

Column JackknifeRidge::centers(const Table& raw) const {
  Column result = model_.predict(encoder_.apply(raw)).values;
  for (double& center : result) center = unit_.restore(center);
  return result;
}

Column JackknifeRidge::residuals() const {
  Column result = residuals_;
  for (double& residual : result) residual *= unit_.scale;
  return result;
}

void JackknifeRidge::predictInto(const Table& raw, double alpha, const IntervalsOut& out) const {
  out.requireRows(raw.rows);
  requireLevel({alpha});
  const std::size_t k = conformalRank(residuals_.size(), {alpha});
  const Table x = encoder_.apply(raw);
  const Column centers = model_.predict(x).values;
  const Table terms = polynomialTerms(x.view(), model_.degree).withColumn(Column(x.rows, 1));
  Column lowered(residuals_.size());
  for (std::size_t i = 0; i < x.rows; ++i) {
    if (k > residuals_.size()) {
      out.set(i, -kInfinity, kInfinity, range_);
      continue;
    }
    Column shifts = transposeTimes(changes_, terms.row(i));
    // A sum that overflowed would put NaN into the selection.
    if (!std::isfinite(dot(shifts, shifts) + centers[i])) {
      out.set(i, -kInfinity, kInfinity, range_);
      continue;
    }
    std::ranges::copy(residuals_, lowered.data());
    addScaled(lowered, -1, shifts);
    const double below = kthSmallest(lowered, k);
    addScaled(shifts, 1, residuals_);
    out.set(i, unit_.restore(centers[i] - below),
            unit_.restore(centers[i] + kthSmallest(shifts, k)), range_);
  }
}

void JackknifeRidge::state(Archive& archive) {
  packed<std::uint8_t>(archive, "learner", [&](Archive& bytes) {
    bytes(encoder_, unit_, model_, changes_, residuals_);
  });
  archive.require(model_.outputs() == 1 && changes_.rows == model_.coefficients.columns + 1 &&
                  changes_.columns == residuals_.size() && !std::isnan(meanOf(residuals_)));
  archive.field("alpha", alpha_);
  archive.require(alpha_ > 0 && alpha_ < 1, "alpha");
  archive.field("range", range_);
}

}  // namespace coverset
