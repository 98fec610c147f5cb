// What every method that rests on one calibration can do. A method adds a score and a set shape.
#pragma once

#include "coverset/calibration/calibration.h"

namespace coverset {

class Calibrated : public Saveable {
 public:
  [[nodiscard]] const Calibration& calibration() const { return calibration_; }

  // For Query::groups.
  [[nodiscard]] Codes groupCodes(std::span<const Label> ofRows) const;

  // The largest score that a set admits, possibly infinite. The query is of one row. `column` is
  // the class, if each has its own threshold, and of two sides this is the upper unless
  // `lowerSide`.
  [[nodiscard]] double threshold(const Query& query = {}, std::size_t column = 0,
                                 bool lowerSide = false) const;

  // Each calibration row's score, as documented. With equal tails, those of the upper side.
  [[nodiscard]] std::vector<double> scores() const;

  // Turns scores as they are compared into scores as they are documented, in place.
  virtual void publish(Output /*scores*/) const {}

  // The last step of `calibrate`, for a caller who has scored the rows in batches of their own.
  // Until then the method has no rows, and its sets are the whole space.
  void calibrateOn(Calibration scored);

  // Keeps only the thresholds at the alpha of calibration, so that a save is small and holds no
  // other score. Sets stay the same to the bit. Another alpha, p-values and `scores` are then
  // refused. With weights or a basis it is refused itself, and changes nothing.
  virtual void compact();

  // See Calibration::dropScores.
  std::size_t dropScores();

 protected:
  explicit Calibrated(std::size_t sides = 1) : calibration_(sides) {}

  // For one side of scores.
  void calibrateOn(Array<double> scores, const Conditions& conditions, Level level,
                   ByClass byClass = {});

  // `compact`, for a method whose sets also rest on the thresholds at a second alpha.
  void compactKeeping(double secondAlpha);

  // Transfers the field "calibration".
  void calibrationState(Archive& archive, std::size_t sides = 1);

 private:
  // How many classes each have a threshold of their own, or 0.
  [[nodiscard]] virtual std::size_t separateClasses() const { return 0; }

  // Called when the scores change or go, for a method that keeps something worked out from them.
  virtual void dropDerived() {}

  Calibration calibration_;
};

}  // namespace coverset
