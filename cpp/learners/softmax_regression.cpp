#include "coverset/learners/softmax_regression.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/probabilities.h"
#include "coverset/base/simd/exp.h"
#include "coverset/base/simd/scan.h"
#include "coverset/learners/linear_algebra.h"

namespace coverset {
namespace {

constexpr int kMaxSteps = 1000;
constexpr int kMaxHalvings = 100;
constexpr std::size_t kMemory = 10;
constexpr std::size_t kBlockRows = 256;
constexpr std::size_t kMaxPreconditioned = 300;

// Turns logits into probabilities, and returns the log of their normalizer.
double normalize(Output logits) {
  const double largest = simd::largest<double>(logits);
  const double sum = simd::exponentiate<double>(logits, largest, logits);
  for (double& share : logits) share /= sum;
  return largest + std::log(sum);
}

struct SoftmaxLoss {
  // A row for each centered term, and a row of ones for the intercept.
  Table terms;
  Values labels;
  std::size_t classes;
  double penalty;
  // The curvature at equal probabilities, the same for each class. Steps that undo it need not
  // care about the terms' scales and correlations. Empty for a wide table.
  Cholesky curvature;

  void precondition(Column& gradient) const {
    for (std::size_t k = 0; k < classes && terms.rows <= kMaxPreconditioned; ++k) {
      const Output row(&gradient[k * terms.rows], terms.rows);
      std::ranges::copy(curvature.solve(row), row.data());
    }
  }

  double operator()(Values weights, Column& gradient) const {
    const std::size_t width = terms.rows;
    for (std::size_t at = 0; at < weights.size(); ++at)
      gradient[at] = at % width == width - 1 ? 0 : penalty * weights[at];
    double loss = dot(gradient, weights) / 2;
    Column shares(classes);
    for (std::size_t first = 0; first < terms.columns; first += kBlockRows) {
      const std::size_t count = std::min(kBlockRows, terms.columns - first);
      const auto term = [&](std::size_t at) { return terms.row(at % width).subspan(first, count); };
      Table block(classes, count);
      for (std::size_t at = 0; at < weights.size(); ++at)
        addScaled(block.row(at / width), weights[at], term(at));
      for (std::size_t i = 0; i < count; ++i) {
        const auto label = std::size_t(labels[first + i]);
        for (std::size_t k = 0; k < classes; ++k) shares[k] = block.at(k, i);
        loss += normalize(shares) - block.at(label, i);
        shares[label] -= 1;
        for (std::size_t k = 0; k < classes; ++k) block.at(k, i) = shares[k];
      }
      for (std::size_t at = 0; at < weights.size(); ++at)
        gradient[at] += dot(block.row(at / width), term(at));
    }
    return loss;
  }
};

// L-BFGS with backtracking, which is enough for a convex loss.
Column minimize(const SoftmaxLoss& lossAt, double tolerance, Progress progress) {
  const std::size_t size = lossAt.classes * lossAt.terms.rows;
  Column weights(size);
  Column gradient(size);
  Column nextGradient(size);
  double loss = lossAt(weights, gradient);
  Table moves(kMemory, size);
  Table turns(kMemory, size);
  double curvatures[kMemory] = {};
  double projections[kMemory] = {};
  double stepScale = 1;
  for (std::size_t step = 0; step < kMaxSteps; ++step) {
    const std::size_t oldest = step - std::min(step, kMemory);
    Column ascent = gradient;
    for (std::size_t past = step; past-- > oldest;) {
      const std::size_t k = past % kMemory;
      projections[k] = dot(moves.row(k), ascent) / curvatures[k];
      addScaled(ascent, -projections[k], turns.row(k));
    }
    lossAt.precondition(ascent);
    for (double& value : ascent) value *= stepScale;
    for (std::size_t past = oldest; past < step; ++past) {
      const std::size_t k = past % kMemory;
      addScaled(ascent, projections[k] - dot(turns.row(k), ascent) / curvatures[k], moves.row(k));
    }

    const double slope = dot(gradient, ascent);
    Column next;
    double nextLoss = 0;
    for (int halvings = 0;; ++halvings) {
      if (halvings == kMaxHalvings || !(slope > tolerance * (1 + loss))) return weights;
      const double length = std::ldexp(1.0, -halvings);
      next = weights;
      addScaled(next, -length, ascent);
      nextLoss = lossAt(next, nextGradient);
      if (nextLoss <= loss - 1e-4 * length * slope) break;
    }

    const std::size_t k = step % kMemory;
    std::ranges::copy(difference(next, weights), moves.row(k).begin());
    std::ranges::copy(difference(nextGradient, gradient), turns.row(k).begin());
    curvatures[k] = dot(moves.row(k), turns.row(k));
    if (!(curvatures[k] > 0)) return next;
    Column turn = difference(nextGradient, gradient);
    lossAt.precondition(turn);
    stepScale = curvatures[k] / dot(turns.row(k), turn);
    weights.swap(next);
    gradient.swap(nextGradient);
    loss = nextLoss;
    progress.report(double(step) / double(step + 30));
  }
  return weights;
}

}  // namespace

LinearModel fitSoftmaxRegression(const Table& features, Values labels, std::size_t classes,
                                 const SoftmaxOptions& options, Progress progress) {
  Table terms = termRows(features, options.degree);
  const Column means = centerRows(terms);
  addOnes(terms);
  const std::size_t width = terms.rows;
  const double squares = dot(terms.values, terms.values);
  if (!std::isfinite(squares))
    refuse("features", "must have a finite sum of squares (rescale them)", squares);
  Cholesky curvature(width <= kMaxPreconditioned ? gram(terms) : Table(),
                     options.penalty * double(classes));
  const SoftmaxLoss loss{std::move(terms), labels, classes, options.penalty, std::move(curvature)};
  const Column weights = minimize(loss, options.tolerance, progress);
  LinearModel model{options.degree, {}, {}};
  for (std::size_t k = 0; k < classes; ++k) {
    const Values row(&weights[k * width], width);
    model.addOutput(row.first(means.size()), means, row.back());
  }
  return model;
}

Table softmaxProbabilities(const LinearModel& model, const Table& features) {
  Table probabilities = model.predict(features);
  softmaxRows<double>({probabilities.values.data(), probabilities.rows, probabilities.columns});
  return probabilities;
}

}  // namespace coverset
