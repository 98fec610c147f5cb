#include "coverset/llm/label_pilot.h"

#include <algorithm>
#include <cmath>

namespace coverset {
namespace {

// These were chosen on simulated models with accuracies from 58% to 88%.
constexpr int kShares = 20;
constexpr double kLeastShare = 0.1;
constexpr double kGreatestShare = 1.2;
constexpr double kEndOfCurves = 1.3;
constexpr double kProbedShare = 0.9;
constexpr int kPoints = 16;

}  // namespace

LabelPilot::LabelPilot(double maxError) : worstError_((3 + maxError) / 4), curves_(2 * kShares) {
  for (int i = 0; i < 2 * kShares; ++i) {
    Curve& curve = curves_[i];
    curve.share = kLeastShare + (kGreatestShare - kLeastShare) * (i % kShares + 0.5) / kShares;
    curve.steep = i >= kShares;
    // Bisects on a log scale for the level at which the mean error down to the share is the limit.
    double factor = 0x1p16;
    for (int step = 0; step < 12; ++step) {
      double total = 0;
      for (int k = 0; k < kPoints; ++k) total += errorAt(curve, curve.share * (k + 0.5) / kPoints);
      curve.level *= total > maxError * kPoints ? factor : 1 / factor;
      factor = std::sqrt(factor);
    }
  }
}

double LabelPilot::errorAt(const Curve& curve, double position) const {
  const double ease = kEndOfCurves / position - 1;
  return worstError_ / (1 + curve.level * ease * (curve.steep ? ease : 1));
}

double LabelPilot::share() const {
  double total = 0;
  double odds = 0;
  for (const Curve& curve : curves_) {
    total += curve.odds * curve.share;
    odds += curve.odds;
  }
  return total / odds;
}

double LabelPilot::nextPosition() const { return std::min(1.0, kProbedShare * share()); }

void LabelPilot::observe(double position, bool wrong) {
  double total = 0;
  for (Curve& curve : curves_) {
    const double error = errorAt(curve, position);
    total += curve.odds *= wrong ? error : 1 - error;
  }
  for (Curve& curve : curves_) curve.odds /= total;
}

}  // namespace coverset
