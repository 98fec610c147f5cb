#include "coverset/calibration/cell_scores.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "coverset/base/array.h"
#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/random.h"

namespace coverset {
namespace {

// Scores, arranged so that each cell has a run of its own.
class CellScores {
 public:
  CellScores(Values scores, Indices cells, std::size_t count)
      : starts_(count + 1), arranged_(scores.size()) {
    findStarts(scores.size(), cells, starts_);
    arrangeByCell(scores, cells, starts_, arranged_.data());
  }

  Values operator[](std::size_t cell) const {
    return {arranged_.data() + starts_[cell], arranged_.data() + starts_[cell + 1]};
  }

 private:
  std::vector<std::int32_t> starts_;
  Array<double> arranged_;
};

// For each cell, a score from a sample that is very likely below its threshold.
void findFloors(Values scores, Indices cells, double alpha, Output floors) {
  constexpr std::size_t kStep = 32;
  Array<double> sample(scores.size() / kStep);
  Array<std::int32_t> sampleCells(sample.size());
  Random random(0);
  for (std::size_t at = 0; at < sample.size(); ++at) {
    const std::size_t row = at * kStep + random.below(kStep);
    sample[at] = scores[row];
    sampleCells[at] = cells[row];
  }
  const CellScores ofCell(sample, sampleCells, floors.size());
  for (std::size_t cell = 0; cell < floors.size(); ++cell) {
    const double expected = ofCell[cell].size() * (1 - alpha);
    const double rank = expected - 4.5 * std::sqrt(expected * alpha) - 3;
    floors[cell] =
        rank < 1 ? -kInfinity : kthSmallest(ofCell[cell], static_cast<std::size_t>(rank));
  }
}

// Arranges only the scores from each cell's floor up, because scattering them all is slow. Returns
// false if some floor proves too high, or if half of the rows pass, which would take more memory.
bool thresholdsFromTop(Values scores, Indices cells, Level level, Output thresholds) {
  findFloors(scores, cells, level.alpha, thresholds);
  Array<double> top(scores.size() / 2);
  Array<std::int32_t> topCells(top.size());
  std::vector<std::int32_t> counts(thresholds.size());
  std::size_t kept = 0;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (kept == top.size()) return false;
    const std::int32_t cell = cells[row];
    const double score = scores[row];
    ++counts[cell];
    top[kept] = score;
    topCells[kept] = cell;
    kept += score >= thresholds[cell];
  }
  const CellScores ofCell({top.data(), kept}, {topCells.data(), kept}, thresholds.size());
  for (std::size_t cell = 0; cell < thresholds.size(); ++cell) {
    const std::size_t size = counts[cell];
    const std::size_t rank = conformalRank(size, level);
    const std::size_t below = size - ofCell[cell].size();
    if (rank <= below) return false;
    thresholds[cell] = rank > size ? kInfinity : kthSmallest(ofCell[cell], rank - below);
  }
  return true;
}

}  // namespace

void findStarts(std::size_t rows, Indices cells, std::span<std::int32_t> starts) {
  requireIndices("groups", cells, starts.size() - 1);
  std::ranges::fill(starts, 0);
  for (const std::int32_t cell : cells) ++starts[cell + 1];
  if (cells.empty()) starts[1] = static_cast<std::int32_t>(rows);
  for (std::size_t cell = 1; cell < starts.size(); ++cell) starts[cell] += starts[cell - 1];
}

void arrangeByCell(Values scores, Indices cells, Indices starts, double* arranged) {
  if (cells.empty()) std::ranges::copy(scores, arranged);
  std::vector<std::int32_t> next(starts.begin(), starts.end());
  for (std::size_t row = 0; row < cells.size(); ++row) arranged[next[cells[row]]++] = scores[row];
}

double scoreAtRank(Values scores, Level level) {
  requireLevel(level);
  const std::size_t rank = conformalRank(scores.size(), level);
  return rank > scores.size() ? kInfinity : kthSmallest(scores, rank);
}

void selectByCell(Values scores, Indices cells, Level level, Output thresholds) {
  requireLevel(level);
  requireIndices("groups", cells, thresholds.size());
  const bool large = scores.size() / 2000 > thresholds.size();
  if (large && thresholdsFromTop(scores, cells, level, thresholds)) return;
  const CellScores ofCell(scores, cells, thresholds.size());
  for (std::size_t cell = 0; cell < thresholds.size(); ++cell) {
    thresholds[cell] = scoreAtRank(ofCell[cell], level);
  }
}

}  // namespace coverset
