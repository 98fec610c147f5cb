// The normal, Laplace and Student t families, and the log-normal.
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/distributions/distribution.h"
#include "coverset/distributions/tails.h"

namespace coverset {
namespace {

constexpr double kNormalLogPeak = -0.9189385332046727;
constexpr double kLaplaceLogPeak = -0.6931471805599453;

class LocationScale : public Distribution {
 public:
  explicit LocationScale(const Forecasts& forecasts) : forecasts_(forecasts) {}

  void select(std::size_t row) override {
    location = forecasts_.first.data[row];
    scale = forecasts_.second.data[row];
    if (!student() || forecasts_.third.data[row] == df_) return;
    df_ = forecasts_.third.data[row];
    tails_ = StudentTails(df_);
    // The rounding of the t law's continued fraction grows with df.
    slackFactor_ = 1 + tails_.df() / 200;
    lastDepth_ = -1;
  }

  Range position(double y) override {
    const double z = (y - location) / scale;
    const double at = laplace() ? z : student() ? tails_.position(z) : normalPosition(z);
    return {at, at};
  }

  double outcomeAt(double position) override {
    // Rows mostly share a threshold, and both ends of an interval do.
    const double depth = std::abs(position);
    if (depth != lastDepth_) {
      lastDeviate_ = laplace() ? depth : student() ? tails_.deviate(depth) : normalDeviate(depth);
      lastDepth_ = depth;
    }
    return location + scale * std::copysign(lastDeviate_, position);
  }

  double logDensity(double y) override {
    const double z = std::abs(y - location) / scale;
    return logPeak() - (laplace() ? z : student() ? tails_.logDrop(z) : z * z / 2);
  }

  void levelSet(double level, std::vector<Range>& pieces) override {
    const double drop = logPeak() - level;
    if (drop < 0) return;
    const double z = laplace()   ? drop
                     : student() ? tails_.deviateOfDrop(drop)
                                 : std::sqrt(2 * drop);
    pieces.push_back({location - scale * z, location + scale * z});
  }

  [[nodiscard]] bool symmetric() const override { return true; }

  [[nodiscard]] double slack(double threshold) const override {
    return slackOf(threshold) * slackFactor_;
  }

 protected:
  [[nodiscard]] double logPeak() const {
    const double standard = laplace()   ? kLaplaceLogPeak
                            : student() ? tails_.logPeak()
                                        : kNormalLogPeak;
    return standard - std::log(scale);
  }

  double location = 0;
  double scale = 1;

 private:
  [[nodiscard]] bool student() const { return forecasts_.family == Family::kStudentT; }
  [[nodiscard]] bool laplace() const { return forecasts_.family == Family::kLaplace; }

  Forecasts forecasts_;
  double df_ = 0;
  StudentTails tails_;
  double slackFactor_ = 1;
  double lastDepth_ = -1;
  double lastDeviate_ = 0;
};

class LogNormal : public LocationScale {
 public:
  using LocationScale::LocationScale;

  Range position(double y) override {
    return y > 0 ? LocationScale::position(std::log(y)) : Range{-kInfinity, -kInfinity};
  }

  double outcomeAt(double position) override {
    return std::exp(LocationScale::outcomeAt(position));
  }

  double logDensity(double y) override {
    return y > 0 ? LocationScale::logDensity(std::log(y)) - std::log(y) : -kInfinity;
  }

  // Against log y the density is a Gaussian curve too, centred on the log of the mode.
  void levelSet(double level, std::vector<Range>& pieces) override {
    const double drop = logPeak() - location + scale * scale / 2 - level;
    if (!(drop >= 0)) return;
    const double mode = location - scale * scale;
    const double reach = scale * std::sqrt(2 * drop) * (1 + 1e-15) + rounding();
    pieces.push_back({std::exp(mode - reach), std::exp(mode + reach)});
  }

  [[nodiscard]] bool symmetric() const override { return false; }
  // exp(log y) is y only to within this, relatively.
  [[nodiscard]] double rounding() const override { return 1e-15 * (std::abs(location) + 1); }
};

}  // namespace

std::unique_ptr<Distribution> makeLocationScale(const Forecasts& forecasts) {
  const bool gaussian = forecasts.family <= Family::kLogNormal;
  requireFinite(gaussian ? "distribution.mean" : "distribution.location", forecasts.first.flat());
  requirePositive(gaussian ? "distribution.sd" : "distribution.scale", forecasts.second.flat());
  requirePositive("distribution.df", forecasts.third.flat());
  if (forecasts.family == Family::kLogNormal) return std::make_unique<LogNormal>(forecasts);
  return std::make_unique<LocationScale>(forecasts);
}

}  // namespace coverset
