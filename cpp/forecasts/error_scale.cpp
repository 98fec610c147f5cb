#include "coverset/forecasts/error_scale.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/order.h"

namespace coverset {
namespace {

// These weights affect only widths. They were chosen on the training parts of the M4 series.
constexpr double kOnChanges = 0.9;
constexpr double kOnStepWithOne = 0.1;
constexpr double kOnStepWithMany = 0.65;
constexpr double kOnForecast = 0.4;

constexpr double kLargest = 1e300;

}  // namespace

ErrorScale::ErrorScale(Matrix<const double> predictions, Matrix<const double> y)
    : predictions_(predictions), y_(y), sizes_(y.rows) {
  std::vector<std::int32_t> counts(y.rows);
  for (std::size_t row = 0, at = 0; row < y.rows; ++row) {
    double errors = 0;
    double changes = 0;
    double last = 0;
    for (std::size_t step = 0; step < y.columns; ++step, ++at) {
      if (std::isnan(y.data[at])) continue;
      const double error = std::clamp(y.data[at] - predictions.data[at], -kLargest, kLargest);
      errors += std::abs(error);
      changes += std::abs(error - last);
      last = error;
      ++counts[row];
    }
    // Changes are usually about half as large as the errors.
    sizes_[row] = (2 * kOnChanges * changes + (1 - kOnChanges) * errors) / counts[row];
  }
  const std::size_t fullest = std::max<std::size_t>(codeCount(counts) - 1, 1);
  for (std::size_t row = 0; row < y.rows; ++row) {
    if (2 * static_cast<std::size_t>(counts[row]) < fullest) sizes_[row] = -1;
  }
}

double ErrorScale::typical() const {
  std::vector<double> positive;
  for (const double size : sizes_) {
    if (size > 0) positive.push_back(size);
  }
  return positive.empty() ? 1 : kthSmallest(positive, (positive.size() + 1) / 2);
}

void ErrorScale::estimate(Indices rows, Output scales) const {
  std::ranges::fill(scales, 0);
  const double each = 1.0 / rows.size();
  const double onStep = kOnStepWithMany + (kOnStepWithOne - kOnStepWithMany) * each;
  for (const std::int32_t row : rows) {
    const double size = sizes_[row];
    const double* predictions = predictions_.row(row).data();
    const double* y = y_.row(row).data();
    for (std::size_t step = 0; step < scales.size(); ++step) {
      const double error = std::min(std::abs(y[step] - predictions[step]), kLargest);
      scales[step] += each * (std::isnan(error) ? size : size + onStep * (error - size));
    }
  }
}

bool fitScales(Values predictions, bool own, double typical, Output scales) {
  const double each = 1.0 / scales.size();
  double level = 0;
  bool positive = true;
  for (const double prediction : predictions) {
    level += each * std::min(std::abs(prediction), kLargest);
    positive &= prediction > 0;
  }
  // Errors this small beside the forecast are only rounding.
  const bool flat = (own ? scales[0] : level) <= 1e-13 * level + 1e-300;
  const double size = level > 1e-300 ? fallbackScale(level) : typical;
  for (std::size_t step = 0; step < scales.size(); ++step) {
    double scale = flat || !own ? size : scales[step];
    if (positive && !flat) scale *= 1 + kOnForecast * (predictions[step] / level - 1);
    scales[step] = std::clamp(scale, 1e-305, kLargest);
  }
  return flat;
}

}  // namespace coverset
