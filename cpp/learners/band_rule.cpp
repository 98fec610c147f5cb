#include "coverset/learners/band_rule.h"

#include <cmath>

#include "coverset/base/order.h"

namespace coverset {
namespace {

// Keeps scales positive where the model makes no error at all.
constexpr double kLeastScale = 1e-9;
constexpr std::size_t kRowsForDensity = 2048;

// The mean width at about the level 1 - alpha. Averaging the thresholds of nearby levels makes a
// comparison of rules less noisy.
double calibratedWidth(const BandRule& rule, const std::vector<Band>& outlines, Values y,
                       double alpha) {
  const std::size_t rows = outlines.size();
  Column scores(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    const Band band = rule.withFloor(outlines[i]);
    scores[i] = std::max(band.lower - y[i], y[i] - band.upper) / band.scale;
  }
  sortValues(scores);
  const auto rankAt = [&](double miss) {
    return std::min(rows - 1, std::size_t(std::max(0.0, 1 - miss) * rows));
  };
  const std::size_t first = rankAt(1.4 * alpha);
  // A band gets no credit for shrinking, which would reward rules that leave some sets empty.
  const double threshold =
      std::max(0.0, meanOf(Values(scores).subspan(first, rankAt(0.6 * alpha) - first + 1)));
  double width = 0;
  for (const Band& outline : outlines) {
    const Band band = rule.withFloor(outline);
    width += band.upper - band.lower + 2 * threshold * band.scale;
  }
  return width / double(rows);
}

}  // namespace

Band BandRule::outline(const Forecast& forecast, std::size_t row) const {
  const double center = forecast.centers[row];
  if (shape == kCenter || !forecast.has(source)) return {center, center, 0};
  const OutcomeDistribution distribution = forecast.distribution(source, row);
  if (shape == kSpread) return {center, center, distribution.spread(center)};
  double ends[2];
  if (shape == kQuantiles) {
    const double levels[2] = {miss / 2, 1 - miss / 2};
    distribution.quantiles(levels, ends);
  } else {
    const Range shortest = distribution.shortestInterval(1 - miss);
    ends[0] = shortest.min;
    ends[1] = shortest.max;
  }
  return {ends[0], ends[1], ends[1] - ends[0]};
}

BandRule chooseBandRule(const Forecast& forecast, Values y, double alpha, BandRule::Shape first,
                        BandRule::Shape last) {
  BandRule best;
  double bestWidth = kInfinity;
  std::vector<Band> outlines(forecast.centers.size());
  const auto tryRule = [&](BandRule rule) {
    double meanScale = kLeastScale;
    for (std::size_t i = 0; i < outlines.size(); ++i) {
      outlines[i] = rule.outline(forecast, i);
      meanScale += outlines[i].scale / double(outlines.size());
    }
    for (const double share : {rule.shape == BandRule::kSpread ? 1.5 : 0.0, 0.3, 0.03}) {
      rule.floor = share * meanScale;
      const double width = calibratedWidth(rule, outlines, y, alpha);
      if (width < bestWidth) {
        bestWidth = width;
        best = rule;
      }
      if (rule.shape == BandRule::kCenter) break;
    }
  };
  for (std::uint32_t shape = first; shape <= last; ++shape) {
    for (const Forecast::Source source : {Forecast::kTargets, Forecast::kErrors}) {
      if (!forecast.has(source)) continue;
      // Inner quantiles are estimated better than outer ones, and calibration widens them.
      for (const double power : {0.22, 0.4, 0.6, 0.8, 1.0, 1.2}) {
        tryRule({BandRule::Shape(shape), source,
                 power == 1 ? alpha : std::exp(power * std::log(alpha))});
        if (shape < BandRule::kQuantiles) break;
      }
    }
  }
  return best;
}

DensityRule chooseDensityRule(const Forecast& forecast, Forecast::Source source, Values y) {
  const std::size_t rows = std::min(forecast.centers.size(), kRowsForDensity);
  const double typicalError = std::sqrt(meanSquare(difference(forecast.centers, y))) + kLeastScale;
  Table slices(rows, Smoothing::kSlicePoints);
  for (std::size_t i = 0; i < rows; ++i)
    Smoothing::slice(forecast.distribution(source, i), slices.row(i));
  DensityRule best;
  double mixture[2 * Smoothing::kComponents];
  for (const double bySlice : {0.5, 1.0}) {
    for (const double bySpread : {0.02, 0.1, 0.3}) {
      for (const double floor : {0.01, 0.08}) {
        DensityRule rule{source, {bySlice, bySpread, floor * typicalError}, 0};
        for (std::size_t i = 0; i < rows; ++i) {
          rule.smoothing.mixture(slices.row(i), mixture);
          // A set leaves the least likely rows out anyway, so they must not decide.
          rule.fit += std::log(mixtureDensity(mixture, y[i]) + 0.01 / typicalError);
        }
        if (rule.fit > best.fit) best = rule;
      }
    }
  }
  return best;
}

}  // namespace coverset
