#include "coverset/sets/region_search.h"

#include "calibration/query.h"

namespace coverset::embind {

COVERSET_UNIT(sets_region_search) {
  COVERSET_USES(sets_regions);
  COVERSET_USES(sets_row_search);
  value_object<LineSearchOptions>("LineSearchOptions")
      .field("window", &LineSearchOptions::window)
      .field("gridSize", &LineSearchOptions::gridSize)
      .field("normalized", &LineSearchOptions::normalized);
  Class<RegionSearch, RowSearch>("RegionSearch")
      .factory<&make<RegionSearch, const Calibrated&, const Query&, std::size_t, Searched,
                     LineSearchOptions, Range>>(
          "create(method, query, rows, searched, options, range)")
      .method<&RegionSearch::start>("start(row)")
      .method<&RegionSearch::probeCount>("probeCount")
      .method<&RegionSearch::writeProbes>("writeProbes(axis, out)")
      .method<&RegionSearch::answer>("answer(values)")
      .method<&RegionSearch::takeRegions>("takeRegions");
}

}  // namespace coverset::embind
