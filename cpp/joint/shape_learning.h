// Calibrates sets whose shape is learnt from the calibration rows themselves, as in joint_shape.h.
// Only a sample of the rows is needed at once, so a caller may hold the rest elsewhere:
//
//   1. `learn` from the rows that `sampledRows` names, and make the method with that shape.
//   2. If `needsScores`, let the method score every row.
//   3. `calibrate` it.
#pragma once

#include "coverset/base/pick.h"
#include "coverset/calibration/calibrated.h"
#include "coverset/joint/targets.h"

namespace coverset {

// What is learnt: a scale for each target, or their covariance.
enum class LearntShape { kScales, kCovariance };
Names namesOf(LearntShape);

class ShapeLearning {
 public:
  ShapeLearning(LearntShape shape, std::size_t rows, std::size_t targets, Indices clusters,
                std::uint64_t seed);

  // All three steps. `make(shape)` gives the method, and `score(method, out)` scores every row.
  template <class Make, class Score>
  static auto run(LearntShape shape, Matrix<const double> predictions, Matrix<const double> y,
                  Level level, std::uint64_t seed, const Conditions& conditions, Make make,
                  Score score) {
    requireJointRows(predictions, y);
    const std::size_t targets = predictions.columns;
    ShapeLearning learning(shape, y.rows, targets, conditions.clusters, seed);
    const Indices rows = learning.sampledRows();
    const Array<double> centres = pickRows(predictions.flat(), rows, targets);
    const Array<double> outcomes = pickRows(y.flat(), rows, targets);
    auto method = make(learning.learn({centres.data(), rows.size(), targets},
                                      {outcomes.data(), rows.size(), targets}, level.alpha));
    Array<double> scores(learning.needsScores() ? y.rows : 0);
    if (learning.needsScores()) score(method, scores);
    learning.calibrate(method, scores, conditions, level);
    return method;
  }

  [[nodiscard]] Indices sampledRows() const { return sampled_; }
  Array<double> learn(Matrix<const double> predictions, Matrix<const double> y, double alpha);
  [[nodiscard]] bool needsScores() const { return sampled_.size() < rows_; }
  // The conditions, and any scores, are those of every row.
  void calibrate(Calibrated& method, Values scores, const Conditions& conditions,
                 Level level) const;

 private:
  LearntShape shape_;
  std::size_t rows_;
  std::size_t targets_;
  // Either every row or only those set aside. Those set aside come first.
  std::vector<std::int32_t> sampled_;
  std::size_t aside_ = 0;
  // The rows that calibrate, and their scores if the sample has them.
  std::vector<std::int32_t> kept_;
  Array<double> scores_;
};

}  // namespace coverset
