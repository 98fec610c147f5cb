// A predictive distribution for each row, as views of its parameters.
#pragma once

#include "coverset/base/archive.h"

namespace coverset {

enum class Family { kNormal, kLogNormal, kStudentT, kLaplace, kMixture, kQuantiles, kSamples };
Names namesOf(Family);

// A level set takes time in proportion to the components times its pieces.
inline constexpr std::size_t kMostComponents = 256;

struct Forecasts {
  static Forecasts normal(Values mean, Values sd);
  // The mean and sd of the log.
  static Forecasts logNormal(Values mean, Values sd);
  static Forecasts studentT(Values location, Values scale, Values df);
  static Forecasts laplace(Values location, Values scale);
  // Normal components, with a column for each.
  static Forecasts mixture(Matrix<const double> weights, Matrix<const double> means,
                           Matrix<const double> sds);
  // A column for each level.
  static Forecasts quantiles(Values levels, Matrix<const double> values, double tailScale = 0);
  static Forecasts samples(Matrix<const double> values, double tailScale = 0);

  [[nodiscard]] std::size_t rows() const { return first.rows; }
  // Refuses parameters whose sizes do not suit the family. makeDistribution checks their values.
  void checkShape() const;

  //   family               first      second   third
  //   normal, logNormal    mean       sd
  //   studentT, laplace    location   scale    df
  //   mixture              means      sds      weights
  //   quantiles, samples   values
  Family family = Family::kNormal;
  Matrix<const double> first = {};
  Matrix<const double> second = {};
  Matrix<const double> third = {};
  // For quantiles: strictly increasing, inside (0, 1).
  Values levels = {};
  // For quantiles and samples: the least scale of the tails past the extreme values.
  double tailScale = 0;
};

}  // namespace coverset
