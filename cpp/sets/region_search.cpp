#include "coverset/sets/region_search.h"

#include "coverset/base/error.h"

namespace coverset {

RegionSearch::RegionSearch(const Calibrated& method, const Query& query, std::size_t rows,
                           Searched searched, LineSearchOptions options, Range range)
    : RowSearch(method, query, rows, searched, options.normalized),
      search_(options.window, options.gridSize, range),
      found_{range} {
  requireWindow(options.window);
  requireRange(range);
  if (options.gridSize < 2 || options.gridSize > 1'000'000) {
    refuseOption("gridSize", "must be from 2 to 1000000", options.gridSize);
  }
}

void RegionSearch::start(std::size_t row) {
  select(row);
  search_.start(threshold(), massCheck());
  finishIfDone();
}

void RegionSearch::writeProbes(std::size_t /*axis*/, Output out) const {
  requireLength("the probes", out.size(), probeCount());
  std::ranges::copy(probes(), out.begin());
}

std::ptrdiff_t RegionSearch::answer(Output values) {
  requireLength("the values", values.size(), probes().size());
  if (values.empty()) return -1;
  toScores(values);
  const std::ptrdiff_t undefined = search_.answer(values);
  finishIfDone();
  return undefined;
}

void RegionSearch::finishIfDone() {
  if (!probes().empty()) return;
  search_.write(found_);
  if (search_.missedMass()) recordMiss(search_.massFound());
}

Regions RegionSearch::takeRegions() { return std::exchange(found_, {found_.range}); }

}  // namespace coverset
