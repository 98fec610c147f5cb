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

RidgeProblem::RidgeProblem(const Table& features, Values y, std::uint32_t degree)
    : degree_(degree), target_(toColumn(y)), targetMean_(meanOf(y)) {
  terms_ = termRows(features, degree);
  termMeans_ = centerRows(terms_);
  for (double& value : target_) value -= targetMean_;
  if (const double size = meanSquare(target_); !std::isfinite(size)) {
    refuse("y", "must have a finite sum of squares (rescale it)", size);
  }
  byRows_ = terms_.rows > terms_.columns;
  gram_ = byRows_ ? gram(terms_.transposed()) : gram(terms_);
}

RidgeFit RidgeProblem::solve(double penalty, std::size_t leftOut, bool keepChanges) const {
  const Cholesky system(gram_, penalty);
  // The coefficients that a centered target would give.
  const auto slopesFor = [&](const Column& target) {
    return byRows_ ? times(terms_, system.solve(target)) : system.solve(times(terms_, target));
  };
  const Column slopes = slopesFor(target_);
  RidgeFit fit{{degree_, {}, {}},
               penalty,
               Column(leftOut),
               Table(keepChanges ? leftOut : 0, slopes.size() + 1)};
  fit.model.addOutput(slopes, termMeans_, targetMean_);

  const double share = 1 / double(target_.size());
  Column row(terms_.rows);
  for (std::size_t i = 0; i < leftOut; ++i) {
    for (std::size_t j = 0; j < row.size(); ++j) row[j] = terms_.at(j, i);
    Column influence;
    if (byRows_) {
      Column unit(target_.size(), -share);
      unit[i] += 1;
      influence = slopesFor(unit);
    } else {
      influence = system.solve(row);
    }
    const double freedom = std::max(1 - share - dot(influence, row), kLeastFreedom);
    const double residual = (target_[i] - dot(slopes, row)) / freedom;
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
        std::min(target_.size(), terms_.rows > kWideTerms ? kRowsForWideTuning : kRowsForTuning));
    if (best.model.empty() || meanSquare(fit.leftOutResiduals) < meanSquare(best.leftOutResiduals))
      best = std::move(fit);
  }
  return best;
}

}  // namespace coverset
