#include "coverset/joint/joint_shape.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "coverset/base/order.h"
#include "coverset/learners/mahalanobis.h"

namespace coverset {
namespace {

// Keeps a tie inside the set, though a new row's score is reached by other arithmetic.
constexpr double kRoundUp = 1 + 1e-12;

double errorAt(const JointSample& sample, std::size_t row, std::size_t target) {
  return std::abs(sample.y.row(row)[target] - sample.predictions.row(row)[target]);
}

// One target's scale, by the errors of all of a sample's rows or of all but one.
class Scale {
 public:
  Scale(const JointSample& sample, std::size_t target)
      : squares_(sample.y.rows), rows_(std::max<std::size_t>(sample.y.rows, 1)) {
    for (std::size_t row = 0; row < squares_.size(); ++row) {
      const double error = errorAt(sample, row, target);
      const bool exact = error <= 1e-12 * std::abs(sample.y.row(row)[target]);
      const double bounded = std::clamp(error, 1e-140, 1e140);
      squares_[row] = exact ? 0 : bounded * bounded;
    }
    // All targets together give up at most half of the misses that alpha allows.
    const double misses = sample.alpha * rows_ / sample.y.columns;
    const auto trimmed = static_cast<std::size_t>(misses / 2);
    // A target that is nearly always exact shows no unit. Its few errors can then be given up as
    // well, or else its unit is taken to be 1.
    unit_ = misses > trimmed + 2 ? 1e-6 : 1;
    if (squares_.empty()) return;
    cap_ = trimmedMaximum(squares_, misses / 2);
    std::size_t atOrAbove = 0;
    for (const double square : squares_) {
      rest_ += square < cap_ ? square : 0;
      atOrAbove += square >= cap_;
      errors_ += square > 0;
    }
    rest_ += cap_ * (atOrAbove - trimmed - 1);
    errors_ -= trimmed;
  }

  // One error alone may be a tiny one. Were it trusted, the new row's could make a score unbounded.
  [[nodiscard]] double ofAll() const {
    return std::max(root(rest_ + cap_), errors_ < 2 ? unit_ : 0);
  }
  [[nodiscard]] double without(std::size_t row) const { return lessSquare(squares_[row]); }
  // No row's without() is lower.
  [[nodiscard]] double least() const { return std::min(lessSquare(cap_), lessSquare(0)); }

 private:
  [[nodiscard]] double root(double sum) const { return std::sqrt(sum / rows_); }

  [[nodiscard]] double lessSquare(double square) const {
    const bool noOthers = errors_ <= (square > 0 ? 1 : 0);
    return noOthers ? unit_ : root(rest_ + (cap_ - std::min(square, cap_)));
  }

  std::vector<double> squares_;
  double rows_;
  double unit_;
  // The largest square that counts, the sum of the others that do, and how many are above 0.
  double cap_ = 0;
  double rest_ = 0;
  std::ptrdiff_t errors_ = 0;
};

// Folds each row's scaled errors into its score, a target at a time.
template <class Fold>
void foldTargets(const JointSample& sample, Output scales, Output scores, Fold fold) {
  std::ranges::fill(scores, 0);
  for (std::size_t target = 0; target < scales.size(); ++target) {
    const Scale scale(sample, target);
    scales[target] = scale.ofAll();
    for (std::size_t i = 0, row = sample.aside; i < scores.size(); ++i, ++row) {
      scores[i] = fold(scores[i], kRoundUp * errorAt(sample, row, target) / scale.without(row));
    }
  }
}

}  // namespace

void fitBoxes(const JointSample& sample, Output scales, Output scores) {
  foldTargets(sample, scales, scores, [](double a, double b) { return std::max(a, b); });
}

void fitEllipsoids(const JointSample& sample, Output covariance, Output scores) {
  const auto [predictions, y, aside, alpha] = sample;
  const std::size_t d = y.columns;
  if (aside == 0) {
    std::vector<double> scales(d);
    foldTargets(sample, scales, scores, [](double a, double b) { return std::hypot(a, b); });
    std::ranges::fill(covariance, 0);
    for (std::size_t k = 0; k < d; ++k) covariance[k * d + k] = scales[k] * scales[k];
    return;
  }
  std::vector<double> errors(aside * d);
  for (std::size_t i = 0; i < errors.size(); ++i) errors[i] = y.data[i] - predictions.data[i];
  std::vector<double> mean(d);
  fitCovariance({errors.data(), aside, d}, false, mean, covariance);

  // The scales count as d more rows, which gives a spread to a target that is exact in those set
  // aside. Calibration rows share the least covariance that leaving one of them out can give.
  std::vector<double> least(covariance.begin(), covariance.end());
  for (std::size_t k = 0; k < d; ++k) {
    const Scale scale(sample, k);
    const auto blend = [&, own = covariance[k * d + k]](double spread) {
      return (aside * own + d * spread * spread) / (aside + d);
    };
    least[k * d + k] = blend(scale.least());
    covariance[k * d + k] = blend(scale.ofAll());
  }
  if (scores.empty()) return;
  std::vector<double> factor(d * d);
  factorCovariances("covariance", {least.data(), 1, d * d}, d, {factor.data(), 1, d * d});
  mahalanobisDistances({y.row(aside).data(), scores.size(), d},
                       {predictions.row(aside).data(), scores.size(), d}, {factor.data(), 1, d * d},
                       scores);
}

}  // namespace coverset
