#include "coverset/risk/error_rate.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/array.h"
#include "coverset/base/binomial.h"
#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/random.h"

namespace coverset {
namespace {

// Estimates of how many examples would do try sizes in these steps, up to one that nobody labels.
constexpr double kGrowth = 1.2;
constexpr double kHopeless = 1e6;

// A rank at which a run of tests begins, and the part of delta that it brings.
struct Start {
  std::size_t rank;
  double level;
};

// Depends on n and the limit alone. A start that is too early fails by bad luck, and one that is
// too late lies past the best threshold, so the main one sits midway, on a log scale, among the
// ranks that could pass. Reserves at its halves and doubles catch the clear cases that it misses.
std::vector<Start> planStarts(std::size_t n, ErrorLimit limit, double laterStart) {
  constexpr double kReservedShare = 1.0 / 16;
  const double fewest = answersNeeded(limit);
  if (n < fewest) return {};
  const double usual = std::sqrt(fewest * n);
  const auto main =
      static_cast<std::size_t>(std::ceil(std::max(usual, std::min(usual * laterStart, n / 2.0))));

  std::vector<Start> starts;
  for (std::size_t rank = main / 2; rank >= fewest; rank /= 2) {
    starts.insert(starts.begin(), {rank, 0});
  }
  for (std::size_t rank = main; rank < n; rank *= 2) starts.push_back({rank, 0});
  starts.push_back({n, 0});

  const double reserve = limit.delta * kReservedShare / std::max<std::size_t>(starts.size() - 1, 1);
  const double fewestForReserve = answersNeeded({limit.maxError, reserve});
  std::erase_if(starts, [&](Start at) { return at.rank != main && at.rank < fewestForReserve; });
  const double mainLevel = limit.delta - reserve * (starts.size() - 1);
  for (Start& start : starts) start.level = start.rank == main ? mainLevel : reserve;
  return starts;
}

}  // namespace

RankedAnswers::RankedAnswers(Values confidences, std::span<const std::uint8_t> wrong)
    : confidences_(confidences.size()), wrongSoFar_(confidences.size()) {
  requireFinite("confidences", confidences);
  const std::size_t n = size();
  // Each grade travels with its confidence, because fetching them in order would miss the cache.
  Array<Keyed> room(2 * n);
  for (std::size_t i = 0; i < n; ++i) room[i] = {confidences[i], static_cast<double>(wrong[i])};
  const Keyed* ascending = room.data() + n;
  sortByKey({room.data(), n}, room.data() + n);
  for (std::size_t i = 0; i < n; ++i) confidences_[i] = ascending[n - 1 - i].key;

  std::size_t wrongAbove = 0;
  std::size_t wrongAtEnd = 0;
  for (std::size_t first = 0, rank = 1; rank <= n; ++rank) {
    wrongAtEnd += ascending[n - rank].value != 0;
    if (!canCutAfter(rank)) continue;
    for (; first < rank; ++first) {
      wrongSoFar_[first] = wrongAtEnd - std::min(rank - 1 - first, wrongAtEnd - wrongAbove);
    }
    wrongAbove = wrongAtEnd;
  }
}

double answersNeeded(ErrorLimit limit) {
  if (!(limit.maxError > 0 && limit.maxError < 1)) {
    refuse("maxError", "must be above 0 and below 1", limit.maxError);
  }
  if (!(limit.delta > 0 && limit.delta < 1)) {
    refuse("delta", "must be above 0 and below 1", limit.delta);
  }
  return pointsNeeded({limit.maxError, limit.delta});
}

Cutoff certifyErrorRate(const RankedAnswers& answers, ErrorLimit limit, double draw,
                        ErrorWalk walk) {
  const std::vector<Start> starts = planStarts(answers.size(), limit, walk.laterStart);
  auto nextStart = starts.begin();
  Cutoff certified;
  double level = 0;
  // Along a run, rank and level only grow, so a count that has passed needs no second test.
  std::size_t firstUntested = 0;
  for (std::size_t rank = 1; rank <= answers.size(); ++rank) {
    if (nextStart != starts.end() && nextStart->rank == rank) level += (nextStart++)->level;
    if (level == 0) continue;
    const Cutoff here = answers.top(rank);
    if (here.wrong >= firstUntested) {
      const double tail = binomialCdf(here.wrong, rank, limit.maxError);
      if (tail <= level) {
        firstUntested = here.wrong + 1;
      } else {
        // Whole counts leave part of the level unused. The draw spends it on keeping the run alive.
        if (tail - (1 - draw) * binomialMass(here.wrong, rank, limit.maxError) > level) {
          level = 0;
          firstUntested = 0;
        }
        if (level == 0 || !walk.drawCertifies) continue;
      }
    }
    if (answers.canCutAfter(rank)) certified = here;
  }
  return certified;
}

double drawFor(const RankedAnswers& answers, std::uint64_t seed) {
  std::uint64_t hash = Random(seed).bits();
  for (std::size_t rank = 1; rank <= answers.size(); ++rank) {
    const Cutoff here = answers.top(rank);
    hash = mixBits(mixBits(hash + here.wrong) ^ std::bit_cast<std::uint64_t>(here.confidence));
  }
  return uniformFromBits(hash);
}

double answersLikelyNeeded(const RankedAnswers& answers, ErrorLimit limit) {
  const double n = answers.size();
  const double fewest = answersNeeded(limit);
  if (n == 0) return fewest;
  double least = kInfinity;
  for (const Cutoff& cutoff : errorCurve(answers, 20)) {
    // A short lucky streak at the top says nothing.
    if (cutoff.answered < std::min(n / 2, fewest)) continue;
    const double error = static_cast<double>(cutoff.wrong) / cutoff.answered;
    if (error >= limit.maxError) continue;
    double total = std::max(fewest, n * kGrowth);
    for (; total < std::min(least, kHopeless); total *= kGrowth) {
      const double answered = std::floor(total * (cutoff.answered / n));
      const bool reachesMainStart = answered * answered >= fewest * total;
      const double tail = binomialCdf(std::ceil(error * answered), answered, limit.maxError);
      if (!reachesMainStart || tail > limit.delta) continue;
      least = total;
    }
  }
  // A handful of answers can rule out only a model that is far off.
  const double wrong = answers.top(answers.size()).wrong;
  const bool undecided = n < fewest && 1 - binomialCdf(wrong - 1, n, limit.maxError) > limit.delta;
  return least == kInfinity && undecided ? fewest : std::ceil(least);
}

double examplesForBoundedSets(double size, double missed, Level level) {
  if (missed == 0) return pointsNeeded(level);
  const double missRate = missed / size;
  double total = std::max(pointsNeeded(level), std::ceil(size * kGrowth));
  for (; total < kHopeless && missRate < level.alpha; total = std::ceil(total * kGrowth)) {
    if (conformalRank(static_cast<std::size_t>(total), level) <= total * (1 - missRate))
      return total;
  }
  return kInfinity;
}

std::vector<Cutoff> errorCurve(const RankedAnswers& answers, std::size_t points) {
  std::vector<Cutoff> curve;
  std::uint64_t reached = 0;
  for (std::size_t rank = 1; rank <= answers.size(); ++rank) {
    const std::uint64_t step = std::uint64_t{rank} * points / answers.size();
    if (step == reached || !answers.canCutAfter(rank)) continue;
    curve.push_back(answers.top(rank));
    reached = step;
  }
  return curve;
}

}  // namespace coverset
