#include "coverset/calibration/threshold.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/array.h"
#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/simd/scan.h"
#include "coverset/calibration/cell_scores.h"
#include "coverset/calibration/clusters.h"
#include "coverset/calibration/ranked_cell.h"

namespace coverset {
namespace {

// Dividing by this keeps sums from overflowing and whole weights exact, and turns equal weights
// into ones, which gives the unweighted rank exactly.
double weightUnit(Values weights) {
  const double heaviest = simd::largest(weights);
  if (heaviest == 0) refuse("weights", "must not all be 0", 0);
  const bool equal = simd::firstOutside(weights, heaviest, heaviest) == weights.size();
  return equal ? heaviest : std::ldexp(1.0, std::ilogb(heaviest));
}

std::size_t firstCell(Indices groups, std::size_t row, std::size_t columns) {
  return groups.empty() ? 0 : groups[row] * columns;
}

// The most calibration scores that may lie below one whose p-value exceeds alpha. It gallops from
// the guess.
std::size_t mostBelow(const RankedCell& cell, double alpha, std::size_t guess) {
  const std::size_t size = cell.scores().size();
  const auto inSet = [&](std::size_t below) { return below <= size && cell.pValue(below) > alpha; };
  std::size_t inside = std::min(guess, size);
  std::size_t outside = inside + 1;
  for (std::size_t step = 1; !inSet(inside); step *= 2) {
    outside = inside;
    inside -= std::min(step, inside);
  }
  for (std::size_t step = 1; inSet(outside); step *= 2) {
    inside = outside;
    outside += step;
  }
  while (outside - inside > 1) {
    const std::size_t middle = (inside + outside) / 2;
    (inSet(middle) ? inside : outside) = middle;
  }
  return inside;
}

void clusterThresholds(Values scores, Indices cells, Indices clusters, Level level,
                       Output thresholds) {
  if (level.delta > 0) {
    std::vector<double> own;
    std::vector<std::int32_t> ownCells;
    for (const std::int32_t row : oneRowOfEach(cells, clusters)) {
      own.push_back(scores[row]);
      if (!cells.empty()) ownCells.push_back(cells[row]);
    }
    return cellThresholds(own, ownCells, level, thresholds);
  }
  std::vector<double> sorted(scores.size());
  std::vector<double> tails(scores.size());
  std::vector<std::int32_t> starts(thresholds.size() + 1);
  const double unit = rankScores(scores, cells, {}, sorted, starts, tails, clusters);
  weightedThresholds({sorted, starts, tails, unit}, level.alpha, {}, {},
                     {thresholds.data(), 1, thresholds.size()});
}

}  // namespace

double threshold(Values scores, Level level) {
  requireNumbers("scores", scores);
  return scoreAtRank(scores, level);
}

void countCells(Indices cells, std::span<std::int32_t> counts, Indices clusters) {
  requireIndices("groups", cells, counts.size());
  std::ranges::fill(counts, 0);
  if (clusters.empty()) {
    for (const std::int32_t cell : cells) ++counts[cell];
    return;
  }
  for (const std::int32_t row : oneRowOfEach(cells, clusters)) {
    ++counts[cells.empty() ? 0 : cells[row]];
  }
}

void cellThresholds(Values scores, Indices cells, Level level, Output thresholds,
                    Indices clusters) {
  if (!clusters.empty()) return clusterThresholds(scores, cells, clusters, level, thresholds);
  if (cells.empty()) {
    std::ranges::fill(thresholds, kInfinity);
    thresholds[0] = scoreAtRank(scores, level);
    return;
  }
  selectByCell(scores, cells, level, thresholds);
}

void gatherRows(Values table, Indices groups, Matrix<double> out) {
  const auto unseen = static_cast<std::uint32_t>(table.size() / out.columns - 1);
  for (std::size_t column = 0; column < out.columns; ++column) {
    for (std::size_t row = 0; row < out.rows; ++row) {
      const std::size_t group = std::min<std::uint32_t>(groups[row], unseen);
      out.data[row * out.columns + column] = table[group * out.columns + column];
    }
  }
}

void requireWeights(Values weights) {
  const std::size_t row = simd::firstOutside(weights, 0.0, std::numeric_limits<double>::max());
  if (row == weights.size()) return;
  refuse("weights", "must be a finite number, 0 or more", weights[row], row);
}

double rankScores(Values scores, Indices cells, Values weights, Output sorted,
                  std::span<std::int32_t> starts, Output tailWeights, Indices clusters) {
  findStarts(scores.size(), cells, starts);
  if (weights.empty() && clusters.empty()) {
    arrangeByCell(scores, cells, starts, sorted.data());
    for (std::size_t cell = 0; cell + 1 < starts.size(); ++cell) {
      sortValues(sorted.subspan(starts[cell], starts[cell + 1] - starts[cell]));
    }
    return 1;
  }
  requireWeights(weights);
  const double unit = weights.empty() ? 1 : weightUnit(weights);
  const std::vector<double> shares = clusterShares(cells, clusters);
  // Weights travel with their scores, because fetching them in sorted order would miss the cache.
  Array<Keyed> rows(scores.size());
  std::vector<std::int32_t> next(starts.begin(), starts.end());
  for (std::size_t row = 0; row < scores.size(); ++row) {
    rows[cells.empty() ? row : next[cells[row]]++] = {
        scores[row],
        (weights.empty() ? 1 : weights[row] / unit) * (shares.empty() ? 1 : shares[row])};
  }
  Array<Keyed> ofCell(scores.size());
  for (std::size_t cell = 0; cell + 1 < starts.size(); ++cell) {
    const std::size_t start = starts[cell];
    const std::size_t size = starts[cell + 1] - start;
    sortByKey({rows.data() + start, size}, ofCell.data());
    double tail = 0;
    for (std::size_t at = size; at-- > 0;) {
      sorted[start + at] = ofCell[at].key;
      tailWeights[start + at] = tail += ofCell[at].value;
    }
  }
  static_assert(1 / (1 / kClusterWeight) == kClusterWeight, "a test point must weigh one cluster");
  return clusters.empty() ? unit : unit / kClusterWeight;
}

void weightedThresholds(const RankedScores& ranked, double alpha, Indices groups, Values weights,
                        Matrix<double> out) {
  requireLevel({alpha});
  requireWeights(weights);
  // Rows have nearly the same answer, so a guess is looked for among the answers so far.
  std::size_t first = 0;
  std::size_t last = 0;
  for (std::size_t column = 0; column < out.columns; ++column) {
    for (std::size_t row = 0; row < out.rows; ++row) {
      const double weight = weights.empty() ? 1 : weights[row];
      const RankedCell cell(ranked, firstCell(groups, row, out.columns) + column, weight);
      const Values scores = cell.scores();
      std::size_t below = first;
      bool sure = false;
      if (first + 1 < scores.size() && !ranked.tailWeights.empty()) {
        const double* tails = &ranked.tailWeights[cell.start()];
        const double own = weight / ranked.unit;
        const double total = own + tails[0];
        const double needed = alpha * total - own;
        for (std::size_t left = std::min(last, scores.size() - 2) - first + 1; left > 1;
             left -= left / 2) {
          below += (left / 2) & -std::size_t{tails[below + left / 2] > needed};
        }
        // A p-value rounds in another way, so near a tie it has the last word.
        const double rounding = 0x1p-48 * total + std::numeric_limits<double>::min();
        sure = tails[below] - needed > rounding && needed - tails[below + 1] > rounding;
      }
      if (!sure) {
        below = mostBelow(cell, alpha, below);
        first = row + column == 0 ? below : std::min(first, below);
        last = std::max(last, below);
      }
      out.data[row * out.columns + column] = below == scores.size() ? kInfinity : scores[below];
    }
  }
}

void pValues(const RankedScores& ranked, Matrix<const double> scores, bool byColumn, Indices groups,
             Values weights, Matrix<double> out) {
  requireNumbers("scores", scores.flat());
  requireWeights(weights);
  const bool oneCell = groups.empty() && !byColumn;
  if (oneCell) countBelow(RankedCell(ranked, 0, 1).scores(), scores.flat(), out.flat());
  for (std::size_t row = 0; row < out.rows; ++row) {
    for (std::size_t column = 0; column < out.columns; ++column) {
      const std::size_t index =
          byColumn ? firstCell(groups, row, out.columns) + column : firstCell(groups, row, 1);
      const RankedCell cell(ranked, index, weights.empty() ? 1 : weights[row]);
      double& p = out.row(row)[column];
      p = cell.pValue(oneCell ? static_cast<std::size_t>(p)
                              : countBelow(cell.scores(), scores.row(row)[column]));
    }
  }
}

}  // namespace coverset
