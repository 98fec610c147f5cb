// Tail probabilities that stay accurate far from the centre.
//
// A probability F is held as a position: log(2 F) below one half, and -log(2 (1 - F)) above. The
// median is at 0, and each tail keeps its precision where F itself would round to 0 or 1.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

double positionOfProbability(double probability);
double probabilityOfPosition(double position);

// log F at a position. log(1 - F) is the same at its negative.
double logBelow(double position);

// log(exp(a) + exp(b)), and log(exp(a) - exp(b)) for a >= b.
double logAdd(double a, double b);
double logSubtract(double a, double b);

// The log of the probability between two positions.
double logBetween(double low, double high);

// The position of z under the standard normal, and its inverse. normalPosition(1.96) = 2.9958.
double normalPosition(double z);
double normalDeviate(double position);

// The rounding that computed scores can carry. A threshold is raised by it before it is inverted,
// so that an outcome which ties with the threshold is inside the set.
double slackOf(double threshold);

// Student's t with `df` degrees of freedom.
class StudentTails {
 public:
  StudentTails() = default;
  explicit StudentTails(double df);

  // Replaces each z by its position under its own df.
  static void positions(Values df, Output z);

  [[nodiscard]] double df() const { return df_; }
  [[nodiscard]] double logPeak() const;
  // How far the log density is below its peak at z, and the z at which it is `drop` below.
  [[nodiscard]] double logDrop(double z) const;
  [[nodiscard]] double deviateOfDrop(double drop) const;
  [[nodiscard]] double position(double z) const;
  [[nodiscard]] double deviate(double position) const;

 private:
  static void positions(const StudentTails* laws, Output z);

  double df_ = 0;
  double logBeta_ = 0;
};

}  // namespace coverset
