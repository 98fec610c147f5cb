#include "coverset/sets/polygon_search.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/sets/score_scans.h"

namespace coverset {

double planeScore(Searched searched, const PlaneSearchOptions& options, double x, double y,
                  double value) {
  if (!std::isnan(value)) return searched == Searched::kScore ? value : -value;
  const bool asked =
      x >= options.x.min && x <= options.x.max && y >= options.y.min && y <= options.y.max;
  return asked ? value : kInfinity;
}

// Until a row is started, the search is one that has nothing to look for.
PolygonSearch::PolygonSearch(const Calibrated& method, const Query& query, std::size_t rows,
                             Searched searched, PlaneSearchOptions options)
    : RowSearch(method, query, rows, searched, options.normalized),
      options_(options),
      search_(options.x, options.y, 2, kInfinity, {}) {
  requireWindow(options.x);
  requireWindow(options.y);
  if (options.gridSize < 8 || options.gridSize > 2000) {
    refuseOption("gridSize", "must be from 8 to 2000", options.gridSize);
  }
}

void PolygonSearch::start(std::size_t row) {
  select(row);
  search_ = PlaneSearch(options_.x, options_.y, options_.gridSize, threshold(), massCheck());
}

std::size_t PolygonSearch::probeCount() const { return search_.done() ? 0 : search_.grid().size(); }

void PolygonSearch::writeProbes(std::size_t axis, Output out) const {
  requireLength("the probes", out.size(), probeCount());
  if (!search_.done()) search_.grid().writeAxis(axis, out);
}

std::ptrdiff_t PolygonSearch::answer(Output values) {
  requireLength("the values", values.size(), probeCount());
  if (search_.done()) return -1;
  toScores(values);
  const auto& [xs, ys] = search_.grid().lines;
  for (std::size_t k = firstNaN(values); k < values.size(); ++k) {
    if (!std::isnan(values[k])) continue;
    values[k] = planeScore(searched(), options_, xs[k % xs.size()], ys[k / xs.size()], values[k]);
    if (std::isnan(values[k])) return static_cast<std::ptrdiff_t>(k);
  }
  search_.answer(values);
  if (search_.done() && search_.missedMass()) recordMiss(search_.massFound());
  return -1;
}

double PolygonSearch::finalThreshold() const {
  return search_.missedMass() ? kInfinity : threshold();
}

}  // namespace coverset
