#include "coverset/distributions/residual_law.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/calibration/ranked_cell.h"

namespace coverset {
namespace {

// Each row's residual, and how many of its cell's residuals are below it.
std::vector<double> locate(const RankedScores& ranked, const Bands& rows, Values y, Indices groups,
                           Output residuals) {
  bandScores(rows, y, Side::kUpper, {}, residuals);
  std::vector<double> below(y.size());
  if (groups.empty()) countBelow(RankedCell(ranked, 0, 1).scores(), residuals, below);
  for (std::size_t row = 0; row < groups.size(); ++row) {
    below[row] = countBelow(RankedCell(ranked, groups[row], 1).scores(), residuals[row]);
  }
  return below;
}

double square(double x) { return x * x; }

// 1 - F between the residuals below - 1 and below.
double shareAbove(const RankedCell& cell, std::size_t below) {
  return cell.weightFrom(below) / cell.weightFrom(0);
}

struct Integrals {
  double left;
  double right;
};

Integrals integralsAt(const RankedCell& cell, Matrix<const double> integrals, double s,
                      std::size_t below) {
  const Values residuals = cell.scores();
  const double above = shareAbove(cell, below);
  Integrals at{0, 0};
  if (below > 0) {
    at.left =
        integrals.row(cell.start() + below - 1)[0] + square(1 - above) * (s - residuals[below - 1]);
  }
  if (below < residuals.size()) {
    at.right = integrals.row(cell.start() + below)[1] + square(above) * (residuals[below] - s);
  }
  return at;
}

}  // namespace

void predictiveCdf(const RankedScores& ranked, const Bands& rows, Values y, Indices groups,
                   Values weights, double tau, Range range, Output out) {
  requireWeights(weights);
  const std::vector<double> counts = locate(ranked, rows, y, groups, out);
  for (std::size_t row = 0; row < y.size(); ++row) {
    const RankedCell cell(ranked, groups.empty() ? 0 : groups[row],
                          weights.empty() ? 1 : weights[row]);
    const Values residuals = cell.scores();
    const auto below = static_cast<std::size_t>(counts[row]);
    const bool tied = below < residuals.size() && residuals[below] == out[row];
    const std::size_t upTo =
        tied ? countBelow(residuals, std::nextafter(out[row], kInfinity)) : below;
    const double atOrAbove = cell.pValue(below);
    const double level = atOrAbove - cell.pValue(upTo) + cell.pValue(residuals.size());
    out[row] = y[row] < range.min ? 0 : y[row] >= range.max ? 1 : 1 - atOrAbove + tau * level;
  }
}

void crpsIntegrals(const RankedScores& ranked, Matrix<double> integrals) {
  for (std::size_t index = 0; index + 1 < ranked.starts.size(); ++index) {
    const RankedCell cell(ranked, index, 1);
    const Values r = cell.scores();
    double left = 0;
    double right = 0;
    for (std::size_t up = 0, down = r.size(); down-- > 0; ++up) {
      if (up > 0) {
        left += square(1 - shareAbove(cell, up)) * (r[up] - r[up - 1]);
        right += square(shareAbove(cell, down + 1)) * (r[down + 1] - r[down]);
      }
      integrals.row(cell.start() + up)[0] = left;
      integrals.row(cell.start() + down)[1] = right;
    }
  }
}

void predictiveCrps(const RankedScores& ranked, Matrix<const double> integrals, const Bands& rows,
                    Values y, Indices groups, Range range, Output out) {
  requireWithin("y", y, range);
  const std::vector<double> counts = locate(ranked, rows, y, groups, out);
  for (std::size_t row = 0; row < y.size(); ++row) {
    const RankedCell cell(ranked, groups.empty() ? 0 : groups[row], 1);
    const double scale = rows.scales.empty() ? 1 : rows.scales[row];
    const auto atEnd = [&](double end) {
      const double s = (end - rows.lower[row]) / scale;
      return integralsAt(cell, integrals, s, countBelow(cell.scores(), s));
    };
    auto [left, right] =
        integralsAt(cell, integrals, out[row], static_cast<std::size_t>(counts[row]));
    // Mass past an end of the range sits at that end.
    if (range.min > -kInfinity) left -= atEnd(range.min).left;
    if (range.max < kInfinity) right -= atEnd(range.max).right;
    const double score = scale * (left + right);
    out[row] = cell.weightFrom(0) == 0 || std::isnan(score) ? kInfinity : score;
  }
}

}  // namespace coverset
