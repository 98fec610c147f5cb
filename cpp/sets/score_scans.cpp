#include "coverset/sets/score_scans.h"

#include "coverset/base/simd/scan.h"

namespace coverset {

using simd::F64x2;

void fill(Output values, double value) { std::ranges::fill(values, value); }

void negate(Output values) {
  for (double& value : values) value = -value;
}

[[gnu::noinline]] double leastOf(Values scores) {
  const F64x2 lanes =
      simd::fold(scores, kInfinity, [](F64x2 a, F64x2 b) { return simd::min(a, b); });
  return std::min(lanes[0], lanes[1]);
}

[[gnu::noinline]] std::size_t firstAtMost(Values scores, double level, std::size_t from) {
  const auto atMost = [&](std::size_t i) { return simd::load(&scores[i]) <= level; };
  while (from + 4 <= scores.size() && simd::maskBits<double>(atMost(from) | atMost(from + 2)) == 0)
    from += 4;
  while (from < scores.size() && scores[from] > level) ++from;
  return from;
}

std::vector<Run> runsAtMost(Values scores, std::size_t width, double level) {
  std::vector<Run> runs;
  for (std::size_t k = 0; (k = firstAtMost(scores, level, k)) < scores.size();) {
    const std::size_t line = k / width;
    const std::size_t start = line * width;
    const std::size_t end =
        k + simd::firstOutside(scores.subspan(k, start + width - k), -kInfinity, level);
    runs.push_back({line, k - start, end - start});
    k = end;
  }
  return runs;
}

std::size_t firstNaN(Values values) { return simd::firstOutside(values, -kInfinity, kInfinity); }

std::size_t skipSlope(Values scores, double level, std::size_t from) {
  const auto onSlope = [&](std::size_t i) __attribute__((always_inline)) {
    const F64x2 own = simd::load(&scores[i]);
    const F64x2 lower = simd::min(simd::load(&scores[i - 1]), simd::load(&scores[i + 1]));
    return (lower > level) & ((lower < own) | (own == simd::loaded<kInfinity>));
  };
  while (from + 4 < scores.size() && simd::maskBits<double>(onSlope(from) & onSlope(from + 2)) == 3)
    from += 4;
  return from;
}

}  // namespace coverset
