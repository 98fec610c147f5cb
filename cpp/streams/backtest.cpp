#include "coverset/streams/backtest.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/simd/vector.h"
#include "coverset/calibration/rank.h"

namespace coverset {
namespace {

constexpr double kFewMisses = 5;

// Twice the log likelihood ratio of the observed miss rate to the given one.
double deviance(double misses, double hits, double rate) {
  const auto term = [total = misses + hits](double count, double share) {
    return count == 0 ? 0 : count * std::log(count / (total * share));
  };
  return std::max(0.0, 2 * (term(misses, rate) + term(hits, 1 - rate)));
}

// At how many places both flags are 0.
[[gnu::noinline]] std::size_t countBothMissed(const std::uint8_t* first, const std::uint8_t* second,
                                              std::size_t size) {
  using Bytes [[gnu::vector_size(16)]] = std::uint8_t;
  std::size_t count = 0;
  std::size_t i = 0;
  for (; i + sizeof(Bytes) <= size; i += sizeof(Bytes)) {
    Bytes a;
    Bytes b;
    std::memcpy(&a, first + i, sizeof a);
    std::memcpy(&b, second + i, sizeof b);
    const auto missed = std::bit_cast<simd::U64x2>((a | b) == 0);
    count += (std::popcount(missed[0]) + std::popcount(missed[1])) / 8;
  }
  for (; i < size; ++i) count += (first[i] | second[i]) == 0;
  return count;
}

LikelihoodRatio onOneDegree(double statistic) {
  return {statistic, std::erfc(std::sqrt(statistic / 2))};
}

}  // namespace

Backtest backtest(ConstFlags covered, double alpha) {
  requireLevel({alpha});
  if (covered.empty()) refuse("sets", "must have at least 1 row", 0);
  const std::uint8_t* hits = covered.data();
  const std::size_t misses = countBothMissed(hits, hits, covered.size());
  const std::size_t missesAfterMiss = countBothMissed(hits, hits + 1, covered.size() - 1);
  const double rate = deviance(misses, covered.size() - misses, alpha);

  double clustering = 0;
  if (covered.size() > 1) {
    const double pairs = covered.size() - 1;
    const double afterMiss = misses - (covered.back() == 0);
    const double laterMisses = misses - (covered.front() == 0);
    const double missesAfterHit = laterMisses - missesAfterMiss;
    clustering = deviance(missesAfterMiss, afterMiss - missesAfterMiss, laterMisses / pairs) +
                 deviance(missesAfterHit, pairs - afterMiss - missesAfterHit, laterMisses / pairs);
  }
  const double both = rate + clustering;
  const double expected = alpha * covered.size();
  return {static_cast<double>(misses), expected,
          expected < kFewMisses,       onOneDegree(rate),
          onOneDegree(clustering),     {both, std::exp(-both / 2)}};
}

}  // namespace coverset
