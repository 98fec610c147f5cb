// Predictive distributions, one for each row, behind one interface. See tails.h for positions.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "coverset/distributions/forecasts.h"

namespace coverset {

class Distribution {
 public:
  virtual ~Distribution() = default;

  // Makes the other functions speak of this row.
  virtual void select(std::size_t row) = 0;

  // The positions of F just below y and at y. They differ at a point mass.
  virtual Range position(double y) = 0;
  // The outcome at a position: the quantile function.
  virtual double outcomeAt(double position) = 0;

  // +infinity at a point mass.
  virtual double logDensity(double y) = 0;
  // Appends {y : logDensity(y) >= level} as pieces in order, which may touch.
  virtual void levelSet(double level, std::vector<Range>& pieces) = 0;
  // The log of the probability strictly between two outcomes.
  virtual double logMassBetween(double low, double high);
  // A finite level that leaves out a mass of roughly exp(-depth).
  virtual double guessLevel(double depth);
  // The slope of logDensity, or NaN if it is not known.
  virtual double logSlope(double /*y*/) { return NAN; }
  // Whether the density falls alike on both sides of the median.
  [[nodiscard]] virtual bool symmetric() const { return false; }
  // How far to raise a threshold before it is inverted: slackOf, unless tails round more coarsely.
  [[nodiscard]] virtual double slack(double threshold) const;
  // How far outcomeAt may be off, relatively, beyond that.
  [[nodiscard]] virtual double rounding() const { return 0; }
};

// What the distribution is for. Samples are thinned for a density, which is noisy between
// neighbours. The last adds up even large masses as logs and gives no slopes, which is slower and
// rounds as older saves did.
enum class Use { kCdf, kDensity, kDensityInLogs };

// Refuses parameters that are not a distribution.
std::unique_ptr<Distribution> makeDistribution(const Forecasts& forecasts, Use use);

// The families, for makeDistribution.
std::unique_ptr<Distribution> makeLocationScale(const Forecasts& forecasts);
std::unique_ptr<Distribution> makeMixture(const Forecasts& forecasts, Use use);
std::unique_ptr<Distribution> makePiecewise(const Forecasts& forecasts, Use use);

}  // namespace coverset
