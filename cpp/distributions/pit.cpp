#include "coverset/distributions/pit.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/simd/vector.h"
#include "coverset/distributions/tails.h"

namespace coverset {
namespace {

double scoreOf(Range position, Side side, PitScale scale) {
  const double lower = -position.max;
  const double upper = position.min;
  // As vectors, which take no branch on the outcome's side of the median.
  const double both =
      simd::max(simd::max(simd::F64x2{}, simd::splat(lower)), simd::splat(upper))[0];
  const double score = side == Side::kBoth ? both : side == Side::kLower ? lower : upper;
  return scale == PitScale::kDeviate ? normalDeviate(score) : score;
}

double toPosition(double score, PitScale scale) {
  return scale == PitScale::kDeviate ? normalPosition(score) : score;
}

bool isBand(const Forecasts& forecasts, PitScale scale) {
  return scale == PitScale::kDeviate && forecasts.family == Family::kNormal;
}

constexpr BandFields kNormalFields{"distribution.mean", "distribution.sd"};

Bands asBands(const Forecasts& forecasts) {
  forecasts.checkShape();
  return Bands::around(forecasts.first.flat(), forecasts.second.flat());
}

}  // namespace

void pitScores(const Forecasts& forecasts, Values y, Side side, Range range, PitScale scale,
               Output scores) {
  if (isBand(forecasts, scale))
    return bandScores(asBands(forecasts), y, side, range, scores, kNormalFields);
  const auto distribution = makeDistribution(forecasts, Use::kCdf);
  requireWithin("y", y, range);
  if (forecasts.family == Family::kStudentT) {
    for (std::size_t row = 0; row < y.size(); ++row)
      scores[row] = (y[row] - forecasts.first.data[row]) / forecasts.second.data[row];
    StudentTails::positions(forecasts.third.flat(), scores);
    for (double& score : scores) score = scoreOf({score, score}, side, scale);
    return;
  }
  for (std::size_t row = 0; row < y.size(); ++row) {
    distribution->select(row);
    scores[row] = scoreOf(distribution->position(y[row]), side, scale);
  }
}

void pitScores(const CdfValues& values, Side side, PitScale scale, Output scores) {
  const auto [cdf, cdfBelow, single] = values;
  const double rounding = single ? 0x1p-23 : 0;
  const auto position = [](double value) { return positionOfProbability(std::min(value, 1.0)); };
  for (std::size_t row = 0; row < cdf.size(); ++row) {
    const double at = cdf[row];
    const double below = cdfBelow.empty() ? at : cdfBelow[row];
    // A CDF that is a sum can round to just above 1.
    if (!(at >= 0 && at <= 1.000001)) refuse("cdf", "must be between 0 and 1", at, row);
    if (!(below >= 0 && below <= at)) refuse("cdfBelow", "must be between 0 and cdf", below, row);
    scores[row] =
        scoreOf({position(below * (1 + rounding)), position(at * (1 - rounding))}, side, scale);
  }
}

std::size_t pitIntervals(const Forecasts& forecasts, PerRow lowerThresholds, PerRow upperThresholds,
                         Range range, PitScale scale, const IntervalsOut& out) {
  if (isBand(forecasts, scale)) {
    return bandIntervals(asBands(forecasts), lowerThresholds, upperThresholds, range, out,
                         kNormalFields);
  }
  auto distribution = makeDistribution(forecasts, Use::kCdf);
  const auto end = [&](double threshold, double sign) {
    // The model's own support is no bound: the model may be wrong.
    if (threshold == kInfinity) return sign * kInfinity;
    const double position = toPosition(threshold, scale);
    const double y = distribution->outcomeAt(sign * (position + distribution->slack(position)));
    return std::isfinite(y) ? y + sign * std::abs(y) * distribution->rounding() : y;
  };
  const Values df = forecasts.third.flat();
  if (distribution->symmetric() && forecasts.rows() > 1 && lowerThresholds.shared() &&
      upperThresholds.shared() && std::ranges::adjacent_find(df, std::not_equal_to{}) == df.end()) {
    // Every row's interval is then that of the standard law, moved and stretched.
    static constexpr double kZero = 0;
    static constexpr double kOne = 1;
    distribution = makeLocationScale({forecasts.family,
                                      {&kZero, 1, 1},
                                      {&kOne, 1, 1},
                                      {df.data(), 1, std::min<std::size_t>(df.size(), 1)}});
    distribution->select(0);
    const double down = -end(lowerThresholds[0], -1);
    const double up = end(upperThresholds[0], 1);
    return bandIntervals(asBands(forecasts), down, up, range, out);
  }
  std::size_t empties = 0;
  for (std::size_t row = 0; row < out.lower.size(); ++row) {
    distribution->select(row);
    out.set(row, end(lowerThresholds[row], -1), end(upperThresholds[row], 1), range);
    empties += out.empty[row];
  }
  return empties;
}

void pitLevels(PerRow lowerThresholds, PerRow upperThresholds, PitScale scale, Output lower,
               Output upper) {
  constexpr double kNudge = 1e-9;
  const auto levelOf = [&](double threshold, double sign) {
    const double level = probabilityOfPosition(sign * toPosition(threshold, scale)) + sign * kNudge;
    return level <= 0 || level >= 1 ? sign * kInfinity : level;
  };
  for (std::size_t row = 0; row < lower.size(); ++row) {
    lower[row] = levelOf(lowerThresholds[row], -1);
    upper[row] = levelOf(upperThresholds[row], 1);
  }
}

void publishPit(Output scores, PitScale scale) {
  for (double& score : scores) {
    if (std::isinf(score)) continue;
    const double position = toPosition(score, scale);
    score = std::copysign(std::expm1(-std::abs(position)), position);
  }
}

}  // namespace coverset
