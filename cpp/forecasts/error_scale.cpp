#include "coverset/forecasts/error_scale.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/order.h"
#include "coverset/forecasts/error_pools.h"

namespace coverset {
namespace {

// Chosen on the training parts of the M4 series: the narrowest that, with two backtests, covered
// 94% for 95% in each of 35 stretches.
constexpr double kOnChanges = 0.6;
constexpr double kOnStepWithOne = 0.3;
constexpr double kOnStepWithMany = 0.7;
constexpr double kOnForecast = 0.25;

// With fewer errors than this, the size of the forecast is the better guide.
constexpr std::size_t kLeastEarly = 4;
// How many standard errors suggest that one series rises, and how many rule a power out.
constexpr double kRising = 1.5;
constexpr double kUnlikely = 2;
// Its square is finite.
constexpr double kLargest = 1e150;

// A least-squares line, from running means and sums of products.
class Line {
 public:
  void add(double x, double y) {
    const double share = count_ / (count_ + 1);
    x -= meanX_;
    y -= meanY_;
    meanX_ += x / ++count_;
    meanY_ += y / count_;
    xx_ += share * x * x;
    xy_ += share * x * y;
    yy_ += share * y * y;
  }

  // The slope, plus this many of its standard errors. It is NaN if x never changes.
  [[nodiscard]] double slope(double standardErrors) const {
    const double fitted = xy_ / xx_;
    const double variance = std::abs(yy_ / xx_ - fitted * fitted) / (count_ - 2);
    return count_ > 3 ? fitted + standardErrors * std::sqrt(variance) : 0;
  }

 private:
  double count_ = 0;
  double meanX_ = 0;
  double meanY_ = 0;
  double xx_ = 0;
  double xy_ = 0;
  double yy_ = 0;
};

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
      errors += error * error;
      changes += (error - last) * (error - last);
      last = error;
      ++counts[row];
    }
    // Changes are usually about half as large as the errors.
    sizes_[row] = (4 * kOnChanges * changes + (1 - kOnChanges) * errors) / counts[row];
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
  return positive.empty() ? 1 : std::sqrt(kthSmallest(positive, (positive.size() + 1) / 2));
}

void ErrorScale::estimate(Indices rows, std::size_t depth, Output scales) const {
  std::ranges::fill(scales, 0);
  const double each = 1.0 / rows.size();
  const double onStep = kOnStepWithMany + (kOnStepWithOne - kOnStepWithMany) / depth;
  double overall = 0;
  for (const std::int32_t row : rows) {
    const double size = sizes_[row];
    overall += each * size;
    const double* predictions = predictions_.row(row).data();
    const double* y = y_.row(row).data();
    for (std::size_t step = 0; step < scales.size(); ++step) {
      const double error = std::min(std::abs(y[step] - predictions[step]), kLargest);
      scales[step] += each * (std::isnan(error) ? size : error * error);
    }
  }
  for (double& scale : scales) {
    scale = onStep * std::sqrt(scale) + (1 - onStep) * std::sqrt(overall);
  }
}

double ErrorScale::early(const Timeline& timeline, std::size_t begin, std::size_t end) const {
  double sum = 0;
  std::size_t count = 0;
  for (std::size_t place = begin; place < end; ++place) {
    const std::size_t row = timeline.row(place);
    // A series' last row has no next one, and takes the gap before it.
    const bool last = place + 1 == y_.rows || timeline.gap(place + 1) == y_.columns;
    for (std::size_t step = 0; step < timeline.gap(last ? place : place + 1); ++step) {
      const double error = std::abs(y_.row(row)[step] - predictions_.row(row)[step]);
      if (std::isnan(error)) continue;
      sum += error;
      ++count;
    }
  }
  return count < kLeastEarly ? -1 : std::min(sum / count, kLargest);
}

double ErrorScale::power(const Timeline& timeline, std::size_t seriesCount) const {
  double levels = 0;
  double errors = 0;
  for (std::size_t series = 0; series < seriesCount; ++series) {
    const std::size_t begin = timeline.begin(series);
    std::size_t end = timeline.begin(series + 1);
    while (end > begin && !usable(timeline.row(end - 1))) --end;
    if (end == begin) continue;
    const std::size_t first = timeline.row(begin);
    const std::size_t last = timeline.row(end - 1);
    const double level =
        std::log(levelOf(predictions_.row(last)) / levelOf(predictions_.row(first)));
    const double error = std::log(sizes_[last] / sizes_[first]) / 2;
    if (!std::isfinite(level + error)) continue;
    // Each series weighs by how far its level moved, up to a limit.
    const double weight = std::clamp(level, -0.1, 0.1);
    levels += weight * level;
    errors += weight * error;
  }
  return levels > 0 ? std::clamp(errors / levels, 0.0, 1.0) : 0;
}

double ErrorScale::cautiousPower(const Timeline& timeline) const {
  Line levels;
  Line errors;
  std::size_t negatives = 0;
  for (std::size_t place = 0; place < sizes_.size(); ++place) {
    const std::size_t row = timeline.row(place);
    negatives += predictions_.row(row)[0] < 0;
    const double level = std::log(levelOf(predictions_.row(row)));
    const double error = std::log(sizes_[row]) / 2;
    if (!std::isfinite(level + error)) continue;
    levels.add(static_cast<double>(place), level);
    errors.add(level, error);
  }
  // Slow growth hides in the errors' noise, so it is for the backtests to rule it out. But a series
  // that crosses 0 does not grow by shares.
  const bool rises = (negatives == 0 || negatives == sizes_.size()) && levels.slope(-kRising) > 0;
  if (!(errors.slope(rises ? kUnlikely : -kUnlikely) > 0)) return 0;
  return std::min(errors.slope(kUnlikely), 1.0);
}

double levelOf(Values predictions) {
  const double each = 1.0 / predictions.size();
  double level = 0;
  for (const double value : predictions) level += each * std::min(std::abs(value), kLargest);
  return level;
}

bool fitScales(Values predictions, bool own, double typical, Output scales) {
  const double level = levelOf(predictions);
  bool positive = true;
  for (const double prediction : predictions) positive &= prediction > 0;
  const bool flat = isFlat(own ? scales[0] : level, level);
  const double size = isFlat(level, 0) ? typical : fallbackScale(level);
  for (std::size_t step = 0; step < scales.size(); ++step) {
    double scale = flat || !own ? size : scales[step];
    if (positive && !flat && !isFlat(level, 0))
      scale *= 1 + kOnForecast * (std::min(predictions[step], kLargest) / level - 1);
    scales[step] = std::clamp(scale, 1e-305, kLargest);
  }
  return flat;
}

}  // namespace coverset
