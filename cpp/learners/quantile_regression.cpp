#include "coverset/learners/quantile_regression.h"

#include <cmath>

#include "coverset/learners/linear_algebra.h"

namespace coverset {
namespace {

constexpr int kMaxSteps = 200;
constexpr double kRelativeGap = 1e-11;

// The Frisch-Newton interior point method (Portnoy and Koenker 1997). The dual weights `a` lie in
// (0, 1) with X'(a - 1 + level) = penalty * b, and the residual is split as `above - below`.
// `x` has a row for each term. The last is the intercept's, which has no penalty.
Column solveQuantile(const Table& x, const Column& y, double level, double penalty) {
  const std::size_t rows = x.columns;
  const std::size_t slopes = x.rows - 1;
  Column b(x.rows);
  Column a(rows, 1 - level);
  Column room(rows, level);
  Column above(rows);
  Column below(rows);
  const double slack = std::sqrt(meanSquare(y));
  if (slack == 0) return b;
  for (std::size_t i = 0; i < rows; ++i) {
    above[i] = std::max(y[i], 0.0) + slack;
    below[i] = std::max(-y[i], 0.0) + slack;
  }

  Table weighted = x;
  Column weight(rows);
  Column pull(rows);
  Column right(rows);
  Column stepA(rows);
  Column stepAbove(rows);
  Column stepBelow(rows);
  double length = 0.5;
  for (int step = 0; step < kMaxSteps; ++step) {
    const double gap = (dot(a, below) + dot(room, above)) / double(2 * rows);
    if (gap < kRelativeGap * slack) break;
    // A short step means that the last target was too bold.
    const double target = gap * std::max(0.05, (1 - length) * (1 - length));
    for (std::size_t i = 0; i < rows; ++i) {
      weight[i] = 1 / (above[i] / room[i] + below[i] / a[i]);
      pull[i] = above[i] - below[i] + target / a[i] - target / room[i];
      right[i] = weight[i] * pull[i] + a[i] - (1 - level);
      const double root = std::sqrt(weight[i]);
      for (std::size_t at = i; at < x.values.size(); at += rows)
        weighted.values[at] = root * x.values[at];
    }
    Table system = gram(weighted);
    Column gradient = times(x, right);
    for (std::size_t j = 0; j < slopes; ++j) {
      system.at(j, j) += penalty;
      gradient[j] -= penalty * b[j];
    }
    const Column stepB = Cholesky(std::move(system), 0).solve(gradient);

    const Column moved = transposeTimes(x, stepB);
    double overshoot = 1;
    for (std::size_t i = 0; i < rows; ++i) {
      stepA[i] = weight[i] * (pull[i] - moved[i]);
      stepBelow[i] = (target - below[i] * stepA[i]) / a[i] - below[i];
      stepAbove[i] = (target + above[i] * stepA[i]) / room[i] - above[i];
      overshoot = std::max({overshoot, -stepA[i] / a[i], stepA[i] / room[i],
                            -stepBelow[i] / below[i], -stepAbove[i] / above[i]});
    }
    length = 0.99 / overshoot;
    addScaled(b, length, stepB);
    addScaled(a, length, stepA);
    addScaled(room, -length, stepA);
    addScaled(above, length, stepAbove);
    addScaled(below, length, stepBelow);
  }
  return b;
}

}  // namespace

LinearModel fitQuantileRegression(const Table& features, Values y, Values levels, double penalty,
                                  std::uint32_t degree) {
  Table terms = termRows(features, degree);
  const Column means = centerRows(terms);
  addOnes(terms);
  const TargetScale unit = TargetScale::fit(y);
  LinearModel model{degree, {}, {}};
  for (const double level : levels) {
    Column b = solveQuantile(terms, unit.shrink(y), level, penalty * unit.scale);
    const double atMeans = unit.restore(b.back());
    b.pop_back();
    for (double& slope : b) slope *= unit.scale;
    model.addOutput(b, means, atMeans);
  }
  return model;
}

}  // namespace coverset
