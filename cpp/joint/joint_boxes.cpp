#include "coverset/joint/joint_boxes.h"

#include "coverset/base/error.h"
#include "coverset/distributions/pit.h"
#include "coverset/joint/shape_learning.h"
#include "coverset/learners/mahalanobis.h"

namespace coverset {

Names namesOf(BoxSource) {
  static constexpr std::array kNames{"predictions", "scales", "distributions"};
  return kNames;
}

BoxSource BoxRows::source() const {
  if (distributions.empty()) return scales.data ? BoxSource::kScales : BoxSource::kPredictions;
  if (predictions.data || scales.data) {
    refuseAs("invalid-input", "distributions", "must come without predictions or scales");
  }
  return BoxSource::kDistributions;
}

std::size_t BoxRows::rows() const {
  return distributions.empty() ? predictions.rows : distributions[0].rows();
}

std::size_t BoxRows::targets() const {
  return distributions.empty() ? predictions.columns : distributions.size();
}

JointBoxes::JointBoxes(BoxSource source, std::size_t targets) : source_(source), targets_(targets) {
  requireTargetCount(targets);
  if (source != BoxSource::kPredictions) return;
  refuseAs("invalid-option", "source", "needs scales or a covariance for predictions alone");
}

JointBoxes JointBoxes::withScales(Values scales) {
  JointBoxes method(BoxSource::kScales, scales.size());
  requirePositive("scales", scales);
  method.source_ = BoxSource::kPredictions;
  method.scales_ = Array<double>(scales);
  return method;
}

JointBoxes JointBoxes::withCovariance(Values covariance, std::size_t targets) {
  // Factoring checks it.
  covarianceFactor(covariance, targets);
  Array<double> scales(targets);
  standardDeviations(covariance, scales);
  return withScales(scales);
}

JointBoxes JointBoxes::calibrate(const BoxRows& rows, Matrix<const double> y, Level level,
                                 const JointOptions& options, const Conditions& conditions) {
  const bool shared = rows.source() == BoxSource::kPredictions;
  if (shared && !given(options.covariance)) {
    return ShapeLearning::run(
        LearntShape::kScales, rows.predictions, y, level, options.seed, conditions, withScales,
        [&](const JointBoxes& method, Output scores) { method.score(rows, y, scores); });
  }
  if (!shared && given(options.covariance)) {
    refuseAs("invalid-option", "covariance", "must be left out with scales or distributions");
  }
  JointBoxes method = shared ? withCovariance(options.covariance, rows.targets())
                             : JointBoxes(rows.source(), rows.targets());
  Array<double> scores(y.rows);
  method.score(rows, y, scores);
  method.calibrateOn(std::move(scores), conditions, level);
  return method;
}

BoxRows JointBoxes::checked(const BoxRows& rows) const {
  const BoxSource source = rows.source();
  requireSameUse("distributions", source == BoxSource::kDistributions,
                 source_ == BoxSource::kDistributions);
  requireSameUse("scales", source == BoxSource::kScales, source_ == BoxSource::kScales);
  if (source == BoxSource::kDistributions) {
    requireLength("distributions", rows.targets(), targets_);
    for (const Forecasts& target : rows.distributions) {
      requireLength("distributions", target.rows(), rows.rows());
    }
    return rows;
  }
  requireMatrix("predictions", rows.predictions, rows.rows(), targets_);
  if (source == BoxSource::kPredictions) return {rows.predictions, {scales_.data(), 1, targets_}};
  requireMatrix("scales", rows.scales, rows.rows(), targets_);
  requireScales(rows.scales);
  return rows;
}

void JointBoxes::score(const BoxRows& rows, Matrix<const double> y, Output scores) const {
  requireMatrix("y", y, rows.rows(), targets_);
  requireLength("the scores", scores.size(), y.rows);
  if (y.rows == 0) return;
  const auto [predictions, scales, distributions] = checked(rows);
  if (distributions.empty()) return largestScaledErrors(predictions, scales, y, scores);
  requireFinite("y", y);
  Array<double> outcomes(y.rows);
  Array<double> own(y.rows);
  for (std::size_t target = 0; target < targets_; ++target) {
    takeColumn(y, target, outcomes);
    pitScores(distributions[target], outcomes, Side::kBoth, {}, PitScale::kPosition,
              target == 0 ? scores : Output(own));
    if (target > 0) keepLargest(own, scores);
  }
}

Boxes JointBoxes::predict(const BoxRows& rows, const Query& query) const {
  const std::size_t count = rows.rows();
  Boxes boxes{targets_, std::vector<double>(count * targets_),
              std::vector<double>(count * targets_)};
  predictInto(rows, query, {boxes.lower.data(), count, targets_},
              {boxes.upper.data(), count, targets_});
  return boxes;
}

void JointBoxes::predictInto(const BoxRows& rows, const Query& query, Matrix<double> lower,
                             Matrix<double> upper) const {
  const std::size_t count = rows.rows();
  requireMatrix("the boxes", lower, count, targets_);
  requireMatrix("the boxes", upper, count, targets_);
  if (count == 0) return;
  const auto [predictions, scales, distributions] = checked(rows);
  const RowThresholds thresholds = calibration().thresholds(query, count);
  if (distributions.empty()) {
    requireFinite("predictions", predictions);
    boundsAround(predictions, scales, thresholds, lower, upper);
    // A basis can give a row a threshold below every score. Its sides are then empty intervals.
    const Values found = thresholds.matrix().flat();
    for (std::size_t row = 0; row < found.size(); ++row) {
      for (std::size_t k = row * targets_; found[row] < 0 && k < (row + 1) * targets_; ++k) {
        std::uint8_t empty = 0;
        IntervalsOut{{lower.data + k, 1}, {upper.data + k, 1}, {&empty, 1}}.set(0, lower.data[k],
                                                                                upper.data[k], {});
      }
    }
    return;
  }
  Array<double> low(count);
  Array<double> high(count);
  Array<std::uint8_t> empty(count);
  for (std::size_t target = 0; target < targets_; ++target) {
    pitIntervals(distributions[target], thresholds, thresholds, {}, PitScale::kPosition,
                 {low, high, empty});
    putColumn(low, target, lower);
    putColumn(high, target, upper);
  }
}

void JointBoxes::publish(Output scores) const {
  if (source_ == BoxSource::kDistributions) publishPit(scores, PitScale::kPosition);
}

void JointBoxes::state(Archive& archive) {
  archive.field("source", source_);
  targetsState(archive, targets_);
  if (source_ == BoxSource::kPredictions) {
    archive.field("scales", scales_);
    archive.require(scales_.size() == targets_, "scales");
    requirePositive("scales", scales_);
  }
  calibrationState(archive);
}

}  // namespace coverset
