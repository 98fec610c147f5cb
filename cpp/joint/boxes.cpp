#include "coverset/joint/boxes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "coverset/base/error.h"
#include "coverset/base/simd/rounding.h"
#include "coverset/base/simd/scan.h"
#include "coverset/joint/targets.h"

namespace coverset {

bool Boxes::contains(std::size_t row, Values y) const {
  requireLength("y", y.size(), targets);
  std::uint8_t contained = 0;
  boxesContain({&lower.at(row * targets), 1, targets}, {&upper.at(row * targets), 1, targets},
               {y.data(), 1, targets}, {&contained, 1});
  return contained != 0;
}

std::vector<double> Boxes::volumes() const {
  std::vector<double> out(size());
  boxVolumes({lower.data(), size(), targets}, {upper.data(), size(), targets}, out);
  return out;
}

std::vector<double> Boxes::logVolumes() const {
  std::vector<double> out(size());
  boxLogVolumes({lower.data(), size(), targets}, {upper.data(), size(), targets}, out);
  return out;
}

void requireScales(Matrix<const double> scales) {
  using Limits = std::numeric_limits<double>;
  const std::size_t at = simd::firstOutside(scales.flat(), Limits::denorm_min(), Limits::max());
  if (at == scales.flat().size()) return;
  refuse("scales", "must be a finite number above 0", scales.data[at], at / scales.columns,
         at % scales.columns);
}

[[gnu::flatten]] void largestScaledErrors(Matrix<const double> predictions,
                                          Matrix<const double> scales, Matrix<const double> y,
                                          Output scores) {
  const std::size_t targets = y.columns;
  const std::size_t scaleStep = scales.rows == 1 ? 0 : targets;
  const double* centre = predictions.data;
  const double* scale = scales.data;
  const double* outcome = y.data;
  simd::F64x2 total{};
  for (double& score : scores) {
    simd::F64x2 largest{};
    const auto see = [&](auto load) {
      total += load(outcome) - load(centre);
      largest = simd::max(
          largest, simd::divideUp(simd::distanceUp(load(outcome), load(centre)), load(scale)));
    };
    std::size_t k = 0;
    for (; k + 1 < targets; k += 2) see([k](const double* row) { return simd::load(row + k); });
    if (k < targets) see([k](const double* row) { return simd::splat(row[k]); });
    score = simd::largestLane(largest)[0];
    centre += targets;
    outcome += targets;
    scale += scaleStep;
  }
  // The sum of the errors tells whether the rows need a closer look.
  if (!std::isfinite(simd::sumOfLanes(total))) requireJointRows(predictions, y);
}

[[gnu::flatten]] void boundsAround(Matrix<const double> predictions, Matrix<const double> scales,
                                   PerRow thresholds, Matrix<double> lower, Matrix<double> upper) {
  const std::size_t targets = predictions.columns;
  const std::size_t scaleStep = scales.rows == 1 ? 0 : targets;
  const double* scale = scales.data;
  for (std::size_t row = 0, at = 0; row < predictions.rows; ++row, scale += scaleStep) {
    const double threshold = thresholds[row];
    std::size_t k = 0;
    for (; k + 1 < targets; k += 2, at += 2) {
      const simd::F64x2 centre = simd::load(predictions.data + at);
      const simd::F64x2 reach = threshold * simd::load(scale + k);
      simd::store(lower.data + at, centre - reach);
      simd::store(upper.data + at, centre + reach);
    }
    if (k == targets) continue;
    lower.data[at] = predictions.data[at] - threshold * scale[k];
    upper.data[at] = predictions.data[at] + threshold * scale[k];
    ++at;
  }
}

void takeColumn(Matrix<const double> matrix, std::size_t column, Output values) {
  for (std::size_t row = 0; row < values.size(); ++row) {
    values[row] = matrix.row(row)[column];
  }
}

void putColumn(Values values, std::size_t column, Matrix<double> matrix) {
  for (std::size_t row = 0; row < values.size(); ++row) matrix.row(row)[column] = values[row];
}

void keepLargest(Values targetScores, Output scores) {
  for (std::size_t row = 0; row < scores.size(); ++row)
    scores[row] = std::max(scores[row], targetScores[row]);
}

void volumesFromLogs(Values logs, Output volumes) {
  using Limits = std::numeric_limits<double>;
  for (std::size_t row = 0; row < logs.size(); ++row) {
    const double volume = std::exp(logs[row]);
    volumes[row] =
        std::isinf(logs[row]) ? volume : std::clamp(volume, Limits::denorm_min(), Limits::max());
  }
}

void boxLogVolumes(Matrix<const double> lower, Matrix<const double> upper, Output logs) {
  for (std::size_t row = 0; row < logs.size(); ++row) {
    double sum = lower.columns * std::numbers::ln2;
    for (std::size_t k = 0; k < lower.columns && sum > -kInfinity; ++k) {
      const double half = upper.row(row)[k] / 2 - lower.row(row)[k] / 2;
      sum = half > 0 ? sum + std::log(half) : -kInfinity;
    }
    logs[row] = sum;
  }
}

void boxVolumes(Matrix<const double> lower, Matrix<const double> upper, Output volumes) {
  for (std::size_t row = 0; row < volumes.size(); ++row) {
    const Values low = lower.row(row);
    const Values high = upper.row(row);
    double volume = 1;
    for (std::size_t k = 0; k < low.size(); ++k) volume *= high[k] - low[k];
    volumes[row] = volume;
    if (std::isnormal(volume)) continue;
    const Output own = volumes.subspan(row, 1);
    boxLogVolumes({low.data(), 1, low.size()}, {high.data(), 1, high.size()}, own);
    volumesFromLogs(own, own);
  }
}

void boxesContain(Matrix<const double> lower, Matrix<const double> upper, Matrix<const double> y,
                  Flags contained) {
  requireFinite("y", y);
  for (std::size_t row = 0; row < y.rows; ++row) {
    contained[row] = 1;
    for (std::size_t k = row * y.columns; k < (row + 1) * y.columns; ++k) {
      contained[row] &= int{lower.data[k] <= y.data[k]} & int{y.data[k] <= upper.data[k]};
    }
  }
}

}  // namespace coverset
