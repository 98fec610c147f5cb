#include "coverset/diagnostics/bins.h"

#include <algorithm>
#include <vector>

#include "coverset/base/order.h"
#include "coverset/base/simd/vector.h"

namespace coverset {
namespace {

// Enough that few values share their point of the grid with two cuts.
constexpr std::size_t kPointsPerCut = 8;

}  // namespace

[[gnu::noinline]] void placeOnGrid(Values values, Range range, std::size_t count, Bins places) {
  const double last = double(count) - 1;
  const double scale = last / (range.max - range.min);
  const auto placesOf = [&](simd::F64x2 lanes) __attribute__((always_inline)) {
    const simd::F64x2 place = simd::max(simd::F64x2{}, (lanes - range.min) * scale);
    // The sum's low bits are the nearest whole number.
    return std::bit_cast<simd::U32x4>(simd::min(place, simd::splat(last)) + simd::loaded<0x1p52>);
  };
  std::size_t i = 0;
  for (; i + 4 <= values.size(); i += 4) {
    const simd::U32x4 four = __builtin_shufflevector(
        placesOf(simd::load(&values[i])), placesOf(simd::load(&values[i + 2])), 0, 2, 4, 6);
    std::memcpy(&places[i], &four, sizeof four);
  }
  for (; i < values.size(); ++i) places[i] = std::int32_t(placesOf(simd::splat(values[i]))[0]);
}

void placeAmongCuts(Values values, Values cuts, Bins bins) {
  if (cuts.empty()) return std::fill(bins.begin(), bins.end(), 0);
  const Range range{cuts.front(), cuts.back()};
  const std::size_t points = kPointsPerCut * cuts.size();
  std::vector<std::int32_t> ofCuts(cuts.size());
  placeOnGrid(cuts, range, points, ofCuts);
  // How many cuts lie before each point.
  std::vector<std::int32_t> before(points + 1);
  for (const std::int32_t place : ofCuts) ++before[place + 1];
  for (std::size_t point = 0; point < points; ++point) before[point + 1] += before[point];
  std::vector<double> ended(cuts.size() + 1, kInfinity);
  std::ranges::copy(cuts, ended.data());

  placeOnGrid(values, range, points, bins);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::int32_t first = before[bins[i]];
    const std::int32_t count = before[bins[i] + 1] - first;
    bins[i] = first + std::int32_t(count > 1 ? countBelow(cuts.subspan(first, count), values[i])
                                             : ended[first] < values[i]);
  }
}

}  // namespace coverset
