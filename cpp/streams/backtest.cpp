#include "coverset/streams/backtest.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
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

LikelihoodRatio onOneDegree(double statistic) {
  return {statistic, std::erfc(std::sqrt(statistic / 2))};
}

}  // namespace

Backtest backtest(ConstFlags covered, double alpha) {
  requireLevel({alpha});
  if (covered.empty()) refuse("sets", "must have at least 1 row", 0);
  std::size_t misses = 0;
  for (const std::uint8_t hit : covered) misses += hit == 0;
  std::size_t missesAfterMiss = 0;
  for (std::size_t i = 1; i < covered.size(); ++i) {
    missesAfterMiss += (covered[i - 1] | covered[i]) == 0;
  }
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
