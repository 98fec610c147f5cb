#include "coverset/distributions/bins.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/random.h"
#include "coverset/base/simd/mass.h"
#include "coverset/base/tail_mass.h"

namespace coverset {
namespace {

using simd::F64x2;

// One row's bins, ranked.
class Ranking {
 public:
  Ranking(Values edges, bool byTail)
      : byTail_(byTail), bins_(edges.size() - 1), room_(bins_ + 1), memory_(7 * room_) {
    const double whole = edges.back() / 2 - edges.front() / 2;
    for (std::size_t k = 0; k < bins_; ++k) {
      part(kInverseWidths)[k] = std::min(whole / (edges[k + 1] / 2 - edges[k] / 2), 1e300);
    }
  }

  void select(Values probabilities) {
    double* heights = part(kHeights);
    double* masses = part(kMasses);
    const double* inverseWidths = part(kInverseWidths);
    std::size_t k = 0;
    simd::forEachVector(probabilities.data(), bins_, 0.0, [&](F64x2 lanes, std::size_t) {
      // Rounded to 20 binary digits, so that the rounding of edges and inputs breaks no tie.
      const auto bits = std::bit_cast<simd::U64x2>(lanes * simd::load(inverseWidths + k));
      simd::store(heights + k, std::bit_cast<F64x2>((bits + 0x80000000U) >> 32 << 32));
      simd::store(masses + k, simd::toMass(lanes));
      k += 2;
    });
  }

  Values heights() { return {part(kHeights), bins_}; }

  double massAbove(double pivot) {
    F64x2 mass{};
    for (std::size_t k = 0; k < bins_; k += 2) {
      mass += simd::keep(simd::load(part(kMasses) + k), simd::load(part(kHeights) + k) > pivot);
    }
    return simd::sumOfLanes(mass);
  }

  double scoreAt(double pivot) { return scoreOf(massAbove(pivot), pivot); }

  // A height from which on the bins are those whose score is within the threshold.
  double cutoff(double threshold) {
    // Heights are relative to an even spread, so the bins below h hold a mass of at most h, and the
    // cutoff is above what the set leaves out. A few quick steps up from there settle most bins.
    double probe = byTail_ ? -threshold : 1 - threshold;
    double floor = -1;
    double least = kInfinity;
    double taken = 0;
    for (int step = 0; step < kSteps; ++step) {
      const double above = massAbove(probe *= kStride);
      if (scoreOf(above, probe) <= threshold) {
        least = probe;
        taken = above;
        break;
      }
      floor = probe;
    }
    // Selection settles the others. Each open bin is a height and a mass.
    double* open = part(kOpen);
    double* spare = part(kSpare);
    std::size_t size = 0;
    const double* next = part(kMasses);
    for (const double height : heights()) {
      simd::store(open + size, F64x2{height, *next++});
      size += 2 * (static_cast<std::size_t>(height > floor) & (height <= least));
    }
    while (size > 0) {
      const double pivot = open[2 * random_.below(size / 2)];
      std::size_t larger = 0;
      std::size_t smaller = 0;
      // The mass above the pivot, and at or above it.
      F64x2 masses = simd::splat(taken);
      for (std::size_t k = 0; k < size; k += 2) {
        const F64x2 bin = simd::load(open + k);
        const double height = open[k];
        const double mass = open[k + 1];
        simd::store(spare + larger, bin);
        simd::store(open + smaller, bin);
        larger += 2 * static_cast<std::size_t>(height > pivot);
        smaller += 2 * static_cast<std::size_t>(height < pivot);
        masses += simd::keep(simd::splat(mass), simd::splat(height) > F64x2{pivot, below(pivot)});
      }
      const bool within = scoreOf(masses[0], pivot) <= threshold;
      least = within ? pivot : least;
      taken = within ? masses[1] : taken;
      size = within ? smaller : larger;
      if (!within) std::swap(open, spare);
    }
    return least;
  }

 private:
  static constexpr int kSteps = 4;
  static constexpr double kStride = 4;

  // The last two are twice as long.
  enum Part { kInverseWidths, kHeights, kMasses, kOpen, kSpare = kOpen + 2 };
  double* part(Part which) { return memory_.data() + which * room_; }

  // Below a height, and above the next one down.
  static double below(double height) {
    return height > 0 ? std::bit_cast<double>(std::bit_cast<std::uint64_t>(height) - 1) : -1;
  }

  double scoreOf(double above, double pivot) {
    if (!byTail_) return above;
    const double left =
        massLeft(above, [&] { return simd::totalMass<double>({part(kMasses), bins_}); });
    return -std::min(left + kTailTieBreak * std::min(pivot, 1.0), 1.0);
  }

  bool byTail_;
  std::size_t bins_;
  std::size_t room_;
  std::vector<double> memory_;
  Random random_{0};
};

}  // namespace

void requireEdges(Values edges) {
  if (edges.size() < 2) refuse("binEdges", "must have at least 2 edges", edges.size());
  requireFinite("binEdges", edges);
  for (std::size_t k = 1; k < edges.size(); ++k) {
    if (edges[k] <= edges[k - 1])
      refuse("binEdges", "must be above the edge before it", edges[k], k);
  }
}

void binScores(Values edges, Matrix<const double> probabilities, Values y, Range range,
               Output scores, bool byTail) {
  requireWithin("y", y, range);
  Ranking ranking(edges, byTail);
  const Values inner = edges.subspan(1, edges.size() - 2);
  for (std::size_t row = 0; row < y.size(); ++row) {
    std::size_t bin = countBelow(inner, y[row]);
    if (bin < inner.size() && inner[bin] == y[row]) ++bin;
    ranking.select(probabilities.row(row));
    const bool outside = y[row] < edges.front() || y[row] > edges.back();
    scores[row] = outside ? kInfinity : ranking.scoreAt(ranking.heights()[bin]);
  }
}

void binRegions(Values edges, Matrix<const double> probabilities, PerRow thresholds,
                bool allowForRounding, Regions& out, bool byTail) {
  Ranking ranking(edges, byTail);
  const std::size_t bins = probabilities.columns;
  std::vector<std::int32_t> turns(bins + 2);
  for (std::size_t row = 0; row < probabilities.rows; ++row) {
    if (thresholds[row] == kInfinity) {
      out.add({});
    } else {
      ranking.select(probabilities.row(row));
      const double rounding = byTail ? tailRounding(thresholds[row], kTailTieBreak) : kMassRounding;
      const double cutoff = ranking.cutoff(thresholds[row] + (allowForRounding ? rounding : 0));
      // The edges at which membership changes.
      std::size_t count = 0;
      std::uint32_t members = 0;
      const double* heights = ranking.heights().data();
      for (std::size_t first = 0; first < bins; first += 32) {
        const std::uint32_t before = std::exchange(members, 0) >> 31;
        const std::size_t width = std::min<std::size_t>(bins - first, 32);
        for (std::size_t k = 0; k < width; k += 2) {
          members |= simd::maskBits<double>(simd::load(heights + first + k) >= cutoff) << k;
        }
        std::uint32_t changes = (members ^ (members << 1 | before)) & ~0U >> (32 - width);
        for (; changes != 0; changes &= changes - 1) {
          turns[count++] = first + std::countr_zero(changes);
        }
      }
      turns[count] = bins;
      for (std::size_t i = 0; i < count; i += 2) {
        out.add({edges[turns[i]], edges[turns[i + 1]]}, i + 1 < count);
      }
    }
    out.endRow();
  }
}

Names namesOf(BinSpacing) {
  static constexpr std::array kNames{"equal", "quantile"};
  return kNames;
}

std::vector<double> binEdges(Values targets, std::size_t bins, BinSpacing spacing) {
  if (bins < 1 || bins > kMostColumns) refuseOption("bins", "must be from 1 to 2000000", bins);
  if (targets.empty()) refuse("y", "must have at least 1 row", 0);
  const bool equalCounts = spacing == BinSpacing::kQuantile;
  requireFinite("y", targets);
  std::vector<double> sorted(targets.begin(), targets.end());
  if (equalCounts) sortValues(sorted);
  const auto [low, high] = std::ranges::minmax(targets);
  std::vector<double> edges;
  for (std::size_t k = 0; k <= bins; ++k) {
    const double share = static_cast<double>(k) / bins;
    const double edge =
        equalCounts ? sorted[static_cast<std::size_t>(std::round(share * (sorted.size() - 1)))]
                    : std::lerp(low, high, share);
    if (k == 0 || edge > edges.back()) edges.push_back(edge);
  }
  if (edges.size() > 1) return edges;
  const double half = std::max(0.5, std::abs(low) * 1e-9);
  return {low - half, low + half};
}

}  // namespace coverset
