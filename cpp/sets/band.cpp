#include "coverset/sets/band.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/simd/rounding.h"

namespace coverset {
namespace {

using simd::F64x2;

void requireBands(const Bands& bands, BandFields fields = {}) {
  if (bands.lower.data() == bands.upper.data()) {
    requireFinite(fields.points, bands.lower);
  } else {
    requireFinite("lower", bands.lower);
    requireFinite("upper", bands.upper);
  }
  requirePositive(fields.scales, bands.scales);
}

bool isWholeLine(Range range) { return range.min == -kInfinity && range.max == kInfinity; }

// Watches the values that a kernel loads, so that checking them needs no pass of its own. A sum of
// values stands for them all, and may overflow, so a doubt only calls for the exact check.
class Doubts {
 public:
  void unlessFinite(F64x2 lanes) {
    seen_ |= std::bit_cast<simd::U64x2>(lanes - lanes);  // NOLINT(misc-redundant-expression)
  }
  void unlessPositive(F64x2 lanes) { seen_ |= std::bit_cast<simd::U64x2>(lanes <= 0.0); }
  [[nodiscard]] bool any() const { return (seen_[0] | seen_[1]) != 0; }

 private:
  simd::U64x2 seen_{};
};

// Two neighbouring rows, or the last row twice.
template <bool kFull>
struct Pair {
  std::size_t row;

  F64x2 operator()(const double* values) const {
    return kFull ? simd::load(values + row) : simd::splat(values[row]);
  }
  F64x2 operator()(PerRow values) const { return F64x2{values[row], values[row + kFull]}; }
  F64x2 scale(const double* scales) const {
    return scales != nullptr ? (*this)(scales) : simd::splat(1.0);
  }
  void store(double* out, F64x2 lanes) const {
    if (kFull) return simd::store(out + row, lanes);
    out[row] = lanes[0];
  }
};

template <class Visit>
[[gnu::always_inline]] inline void forEachPair(std::size_t rows, Visit visit) {
  for (std::size_t row = 0; row + 1 < rows; row += 2) visit(Pair<true>{row});
  if (rows % 2 == 1) visit(Pair<false>{rows - 1});
}

}  // namespace

void bandScores(const Bands& bands, Values y, Side side, Range range, Output scores,
                BandFields fields) {
  const double* lower = bands.lower.data();
  const double* upper = bands.upper.data();
  const double* scales = bands.scales.empty() ? nullptr : bands.scales.data();
  const double* outcomes = y.data();
  double* out = scores.data();
  Doubts doubts;
  if (side == Side::kBoth && lower == upper) {
    forEachPair(y.size(), [&](auto pair) {
      doubts.unlessFinite(pair(outcomes) + pair(lower));
      pair.store(out, simd::distanceUp(pair(outcomes), pair(lower)));
    });
  } else {
    forEachPair(y.size(), [&](auto pair) {
      doubts.unlessFinite(pair(outcomes) + pair(lower) + pair(upper));
      const F64x2 under = simd::subtractUp(pair(lower), pair(outcomes));
      const F64x2 over = simd::subtractUp(pair(outcomes), pair(upper));
      pair.store(out, side == Side::kBoth    ? simd::max(under, over)
                      : side == Side::kLower ? under
                                             : over);
    });
  }
  if (scales != nullptr) {
    forEachPair(y.size(), [&](auto pair) {
      doubts.unlessFinite(pair(scales));
      doubts.unlessPositive(pair(scales));
      pair.store(out, simd::divideUp(pair(out), pair(scales)));
    });
  }
  if (doubts.any()) requireBands(bands, fields);
  if (doubts.any() || !isWholeLine(range)) requireWithin("y", y, range);
}

void bandWidths(Values lower, Values upper, double floor, Output scales) {
  for (std::size_t i = 0; i < scales.size(); ++i) {
    const double width = std::max(std::abs(upper[i] - lower[i]), floor);
    const bool flat = floor == 0 && width <= 1e-9 * std::abs(lower[i]);
    scales[i] =
        flat ? fallbackScale(lower[i]) : std::min(width, std::numeric_limits<double>::max());
  }
}

void IntervalsOut::set(std::size_t i, double low, double high, Range range) const {
  lower[i] = simd::max(simd::splat(low), simd::splat(range.min))[0];
  upper[i] = simd::min(simd::splat(high), simd::splat(range.max))[0];
  empty[i] = lower[i] > upper[i];
  if (empty[i] == 0) return;
  static constexpr double kLargest = std::numeric_limits<double>::max();
  const auto half = [](double end) { return std::clamp(end, -kLargest, kLargest) / 2; };
  lower[i] = upper[i] = std::clamp(half(low) + half(high), range.min, range.max);
}

void IntervalsOut::requireRows(std::size_t rows) const {
  for (const std::size_t length : {lower.size(), upper.size(), empty.size()}) {
    requireLength("the intervals", length, rows);
  }
}

void bandEnds(const Bands& bands, PerRow thresholds, Side side, Range range, Output ends) {
  const double* lower = bands.lower.data();
  const double* upper = bands.upper.data();
  const double* edges = side == Side::kLower ? lower : upper;
  const double* scales = bands.scales.empty() ? nullptr : bands.scales.data();
  const double sign = side == Side::kLower ? -1 : 1;
  Doubts doubts;
  forEachPair(ends.size(), [&](auto pair) {
    const F64x2 scale = pair.scale(scales);
    doubts.unlessFinite(pair(lower) + pair(upper) + scale);
    doubts.unlessPositive(scale);
    const F64x2 end = pair(edges) + sign * pair(thresholds) * scale;
    pair.store(ends.data(),
               simd::min(simd::max(end, simd::splat(range.min)), simd::splat(range.max)));
  });
  if (doubts.any()) requireBands(bands);
}

std::size_t bandIntervals(const Bands& bands, PerRow lowerThresholds, PerRow upperThresholds,
                          Range range, const IntervalsOut& out, BandFields fields) {
  const double* lower = bands.lower.data();
  const double* upper = bands.upper.data();
  const double* scales = bands.scales.empty() ? nullptr : bands.scales.data();
  double* lowOut = out.lower.data();
  double* highOut = out.upper.data();
  const std::size_t rows = out.lower.size();
  if (rows == 0) return 0;
  Doubts doubts;
  simd::Mask<double> crossed{};
  const auto write = [&](auto pair, F64x2 down, F64x2 up) __attribute__((always_inline)) {
    F64x2 low = pair(lower);
    F64x2 high = pair(upper);
    F64x2 loaded = low + high;
    if (scales != nullptr) {
      const F64x2 scale = pair(scales);
      doubts.unlessPositive(scale);
      loaded += scale;
      down *= scale;
      up *= scale;
    }
    doubts.unlessFinite(loaded);
    low -= down;
    high += up;
    pair.store(lowOut, low);
    pair.store(highOut, high);
    crossed |= low > high;
  };
  if (lowerThresholds.shared() && upperThresholds.shared()) {
    const F64x2 down = simd::splat(lowerThresholds[0]);
    const F64x2 up = simd::splat(upperThresholds[0]);
    forEachPair(rows, [&](auto pair) { write(pair, down, up); });
  } else {
    forEachPair(rows,
                [&](auto pair) { write(pair, pair(lowerThresholds), pair(upperThresholds)); });
  }
  if (doubts.any()) requireBands(bands, fields);
  std::ranges::fill(out.empty, 0);
  if (isWholeLine(range) && simd::maskBits<double>(crossed) == 0) return 0;
  std::size_t empties = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    out.set(i, lowOut[i], highOut[i], range);
    empties += out.empty[i];
  }
  return empties;
}

}  // namespace coverset
