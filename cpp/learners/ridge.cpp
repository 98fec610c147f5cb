#include "coverset/learners/ridge.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/learners/linear_algebra.h"

namespace coverset {
namespace {

// Each left-out row costs terms^2, so a wide problem is tuned on fewer.
constexpr std::size_t kRowsForTuning = 2000;
constexpr std::size_t kRowsForWideTuning = 300;
constexpr std::size_t kWideTerms = 100;
// A row with leverage 1 decides a coefficient alone; its left-out residual is then 0 / 0.
constexpr double kLeastFreedom = 1e-12;

}  // namespace

RidgeProblem::RidgeProblem(Matrix<const double> features, Values y, std::uint32_t degree)
    : degree_(degree), features_(features), y_(y) {
  requireRoomForTerms(features, degree);
  if (degree > 1) products_ = polynomialTerms(features, degree);
  const std::size_t count = terms().columns;
  byRows_ = count > y.size();
  // By rows, this is for y alone.
  gram_ = scatter(byRows_ ? Matrix<const double>{nullptr, y.size(), 0} : terms(), y, termMeans_);
  // A value that is not finite shows in its mean, which saves a pass over the rows.
  if (byRows_ || !std::isfinite(meanOf(termMeans_))) requireNumericFit(features, y, 0);
  if (!std::isfinite(gram_.values.back())) {
    refuse("y", "must have a finite sum of squares (rescale it)", kInfinity);
  }
  targetMean_ = termMeans_.back();
  if (byRows_) {
    centered_ = Table(terms()).transposed();
    termMeans_ = centerRows(centered_);
    gram_ = gram(centered_.transposed());
    right_ = difference(y, Column(y.size(), targetMean_));
  } else {
    termMeans_.pop_back();
    right_ = toColumn(gram_.row(count).first(count));
    gram_ = gram_.slice(0, count);
  }
}

RidgeFit RidgeProblem::solve(double penalty, std::size_t leftOut, bool keepChanges) const {
  const Cholesky system(gram_, penalty);
  const auto slopesFor = [&](const Column& right) {
    return byRows_ ? times(centered_, system.solve(right)) : system.solve(right);
  };
  const Column slopes = slopesFor(right_);
  RidgeFit fit{{degree_, {}, {}},
               penalty,
               Column(leftOut),
               Table(keepChanges ? leftOut : 0, slopes.size() + 1)};
  fit.model.addOutput(slopes, termMeans_, targetMean_);

  const double share = 1 / double(y_.size());
  for (std::size_t i = 0; i < leftOut; ++i) {
    const Column row = difference(terms().row(i), termMeans_);
    Column unit(byRows_ ? y_.size() : 0, -share);
    if (byRows_) unit[i] += 1;
    const Column influence = slopesFor(byRows_ ? unit : row);
    const double freedom = std::max(1 - share - dot(influence, row), kLeastFreedom);
    const double residual = (y_[i] - targetMean_ - dot(slopes, row)) / freedom;
    fit.leftOutResiduals[i] = residual;
    if (!keepChanges) continue;
    addScaled(fit.leftOutChanges.row(i).first(slopes.size()), -residual, influence);
    fit.leftOutChanges.at(i, slopes.size()) = -residual * (share - dot(influence, termMeans_));
  }
  return fit;
}

RidgeFit RidgeProblem::tune() const {
  RidgeFit best;
  for (const double penalty : {1e4, 1e3, 1e2, 1e1, 1.0, 1e-1, 1e-3, 1e-6}) {
    // With more terms than rows, a tiny penalty leaves only rounding error in the left-out
    // residuals.
    if (byRows_ && penalty < 1e-2) break;
    RidgeFit fit = solve(
        penalty,
        std::min(y_.size(), termMeans_.size() > kWideTerms ? kRowsForWideTuning : kRowsForTuning));
    if (best.model.empty() || meanSquare(fit.leftOutResiduals) < meanSquare(best.leftOutResiduals))
      best = std::move(fit);
  }
  return best;
}

}  // namespace coverset
