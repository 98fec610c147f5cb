#include "coverset/diagnostics/worst_slab.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/random.h"
#include "coverset/calibration/clusters.h"
#include "coverset/diagnostics/bins.h"
#include "coverset/learners/binning.h"
#include "coverset/learners/linear_algebra.h"
#include "coverset/learners/ridge.h"

namespace coverset {
namespace {

constexpr std::size_t kMaxColumns = 5000;
constexpr std::size_t kMaxSearchRows = 10000;
constexpr std::size_t kRowsForCuts = 1000;
constexpr std::size_t kBins = 128;
constexpr std::size_t kMaxColumnsForFit = 300;

struct Stretch {
  Range range;
  double coverage = 2;
};

// The stretch of at least `least` rows with the lowest coverage, if that is below `toBeat`. Each
// pass finds the stretch that falls furthest short of the last one's coverage (Dinkelbach 1967).
Stretch worstStretch(Values positions, Indices covered, double least, double toBeat) {
  // Slabs end only at the edges of bins, which saves sorting every row for every direction.
  const Column cuts = cutPoints(
      {positions.data(), positions.data() + std::min(positions.size(), kRowsForCuts)}, kBins);
  Array<std::int32_t> bins(positions.size());
  placeAmongCuts(positions, cuts, bins);
  // The misses and the hits of each bin, and then the rows and the hits before each edge.
  RowIndices counts(2 * (cuts.size() + 1));
  for (std::size_t i = 0; i < bins.size(); ++i) ++counts[2 * bins[i] + covered[i]];
  Column rows(cuts.size() + 2);
  Column hits(cuts.size() + 2);
  for (std::size_t bin = 0; bin <= cuts.size(); ++bin) {
    rows[bin + 1] = rows[bin] + counts[2 * bin] + counts[2 * bin + 1];
    hits[bin + 1] = hits[bin] + counts[2 * bin + 1];
  }

  for (Stretch worst{{}, toBeat};;) {
    const auto surplus = [&, rate = worst.coverage](std::size_t edge) {
      return hits[edge] - rate * rows[edge];
    };
    double lowest = -1e-9;
    for (std::size_t start = 0, next = 0, end = 1; end < rows.size(); ++end) {
      for (; rows[end] - rows[next] >= least; ++next)
        start = surplus(next) > surplus(start) ? next : start;
      if (next == 0 || surplus(end) - surplus(start) >= lowest) continue;
      lowest = surplus(end) - surplus(start);
      worst = {{start == 0 ? -kInfinity : cuts[start - 1],
                end > cuts.size() ? kInfinity : cuts[end - 1]},
               (hits[end] - hits[start]) / (rows[end] - rows[start])};
    }
    if (lowest == -1e-9) return worst;
  }
}

}  // namespace

Slab worstSlab(Matrix<const double> features, ConstFlags covered, const SlabSearch& search) {
  requireLength("features", features.rows, covered.size());
  if (features.rows < 2) refuse("features", "must have at least 2 rows", features.rows);
  if (features.columns < 1) refuseAs("shape-mismatch", "features", "must have at least 1 column");
  if (features.columns > kMaxColumns) {
    refuseAs("too-large", "features", "must have at most 5000 columns", features.columns);
  }
  requireFinite("features", features);
  if (!(search.share > 0 && search.share <= 1))
    refuse("share", "must be above 0 and at most 1", search.share);
  const std::size_t columns = features.columns;
  const RowIndices order = shuffledRows(features.rows, search.seed);
  Table x(std::min(features.rows / 2, kMaxSearchRows), columns);
  RowIndices hits(x.rows);
  for (std::size_t i = 0; i < x.rows; ++i) {
    std::ranges::copy(features.row(order[i]), x.row(i).data());
    hits[i] = covered[order[i]] != 0;
  }

  // Directions are drawn for standardized columns, so that units don't matter.
  x = x.transposed();
  Table standard = x;
  centerRows(standard);
  Column perUnit(columns);
  for (std::size_t j = 0; j < columns; ++j) {
    const double deviation = std::sqrt(meanSquare(standard.row(j)));
    if (!std::isfinite(deviation))
      refuse("features", "must have a finite sum of squares (rescale them)", deviation, kNowhere,
             j);
    perUnit[j] = deviation > 0 ? 1 / deviation : 0;
    for (double& value : standard.row(j)) value *= perUnit[j];
  }

  Random random(search.seed);
  Stretch worst;
  std::vector<double> direction(columns);
  for (std::size_t k = 0; k <= columns + search.directions; ++k) {
    Column trial(columns);
    if (k < columns) {
      trial[k] = 1;
    } else {
      // The difference of two uniforms is round enough, since any direction is a fair one to try.
      for (double& value : trial) value = random.uniform() - random.uniform();
      if (k == columns && columns <= kMaxColumnsForFit)
        trial = RidgeProblem(standard.transposed(), Column(hits.begin(), hits.end()), 1)
                    .solve(1)
                    .model.coefficients.values;
      for (std::size_t j = 0; j < columns; ++j) trial[j] *= perUnit[j];
    }
    const Stretch stretch =
        worstStretch(transposeTimes(x, trial), hits, std::ceil(search.share * double(hits.size())),
                     worst.coverage);
    if (stretch.coverage >= worst.coverage) continue;
    worst = stretch;
    std::ranges::copy(trial, direction.data());
  }

  Slab slab{direction, worst.range};
  for (std::size_t i = hits.size(); i < features.rows; ++i) {
    const double position = dot(features.row(order[i]), direction);
    if (!(position >= slab.range.min && position <= slab.range.max)) continue;
    slab.count += 1;
    slab.covered += covered[order[i]];
  }
  return slab;
}

}  // namespace coverset
