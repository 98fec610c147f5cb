// Boxes that hold all of several targets at once. Use them when each target needs bounds of its
// own. The score is the largest of the targets' own: |y - prediction| / scale, or |2 F(y) - 1|.
// With scales 1 and 10, the errors (2, 30) score 3, and a threshold of 3 gives ±3 and ±30.
#pragma once

#include "coverset/calibration/calibrated.h"
#include "coverset/distributions/forecasts.h"
#include "coverset/joint/boxes.h"
#include "coverset/joint/targets.h"

namespace coverset {

// What the rows bring: predictions alone, predictions with scales, or distributions.
enum class BoxSource { kPredictions, kScales, kDistributions };
Names namesOf(BoxSource);

// Predictions with a column for each target, or else a distribution for each target.
struct BoxRows {
  Matrix<const double> predictions = {};
  // How large an error to expect in each place. Give them in both calls or in neither.
  Matrix<const double> scales = {};
  std::span<const Forecasts> distributions = {};

  [[nodiscard]] BoxSource source() const;
  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] std::size_t targets() const;
};

class JointBoxes : public Calibrated {
 public:
  static constexpr const char* kKind = "JointBoxes";

  JointBoxes() = default;
  // For rows that bring scales or distributions.
  JointBoxes(BoxSource source, std::size_t targets);
  // For predictions alone.
  static JointBoxes withScales(Values scales);
  static JointBoxes withCovariance(Values covariance, std::size_t targets);

  // Calibrates on rows that the model was not trained on.
  static JointBoxes calibrate(const BoxRows& rows, Matrix<const double> y, Level level = {},
                              const JointOptions& options = {}, const Conditions& conditions = {});

  [[nodiscard]] Boxes predict(const BoxRows& rows, const Query& query = {}) const;
  // The same into the caller's arrays.
  void predictInto(const BoxRows& rows, const Query& query, Matrix<double> lower,
                   Matrix<double> upper) const;

  // The scores, as they are compared, of rows whose outcomes are known.
  void score(const BoxRows& rows, Matrix<const double> y, Output scores) const;

  void publish(Output scores) const override;
  void state(Archive& archive) override;

 private:
  // With the shared scales, if the rows bring none.
  [[nodiscard]] BoxRows checked(const BoxRows& rows) const;

  BoxSource source_ = BoxSource::kScales;
  std::size_t targets_ = 1;
  // Each target's scale, for kPredictions.
  Array<double> scales_;
};

}  // namespace coverset
