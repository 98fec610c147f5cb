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

// One row's bins, ranked.
class Ranking {
 public:
  Ranking(Values edges, bool byTail)
      : byTail_(byTail),
        bins_(edges.size() - 1),
        room_(bins_ + simd::kLanes<double>),
        memory_(5 * room_) {
    const double whole = edges.back() / 2 - edges.front() / 2;
    for (std::size_t k = 0; k < bins_; ++k) {
      part(kInverseWidths)[k] = std::min(whole / (edges[k + 1] / 2 - edges[k] / 2), 1e300);
    }
  }

  void select(Values probabilities) {
    double* heights = part(kHeights);
    double* masses = part(kMasses);
    const double* inverseWidths = part(kInverseWidths);
    for (std::size_t k = 0; k < bins_; ++k) {
      // Rounded to 20 binary digits, so that the rounding of edges and inputs breaks no tie.
      const auto bits = std::bit_cast<std::uint64_t>(probabilities[k] * inverseWidths[k]);
      heights[k] = std::bit_cast<double>((bits + 0x80000000U) >> 32 << 32);
      masses[k] = simd::toMass(probabilities[k]);
    }
  }

  double height(std::size_t bin) { return part(kHeights)[bin]; }

  double scoreAt(double pivot) {
    simd::F64x2 mass{};
    for (std::size_t k = 0; k < bins_; k += 2) {
      mass += simd::keep(simd::load(part(kMasses) + k), simd::load(part(kHeights) + k) > pivot);
    }
    const double above = simd::sumOfLanes(mass);
    if (!byTail_) return above;
    const double left =
        massLeft(above, [&] { return simd::totalMass<double>({part(kMasses), bins_}); });
    return -std::min(left + kTailTieBreak * std::min(pivot, 1.0), 1.0);
  }

  // The least height whose score is within the threshold.
  double cutoff(double threshold) {
    double least = kInfinity;
    for (Values open(part(kHeights), bins_); !open.empty();) {
      const double pivot = open[random_.below(open.size())];
      const auto sides = simd::partition(open, pivot, part(kLarger), part(kSmaller));
      const bool within = scoreAt(pivot) <= threshold;
      least = within ? pivot : least;
      open = within ? sides.smaller : sides.larger;
    }
    return least;
  }

 private:
  enum Part { kInverseWidths, kHeights, kMasses, kLarger, kSmaller };
  double* part(Part which) { return memory_.data() + which * room_; }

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
    scores[row] = outside ? kInfinity : ranking.scoreAt(ranking.height(bin));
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
      for (std::size_t k = 0; k < bins; ++k) {
        turns[count] = k;
        count += static_cast<std::size_t>(ranking.height(k) >= cutoff) ^ (count & 1U);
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
