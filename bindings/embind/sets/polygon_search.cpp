#include "coverset/sets/polygon_search.h"

#include "calibration/query.h"

namespace coverset::embind {

COVERSET_UNIT(sets_polygon_search) {
  COVERSET_USES(sets_row_search);
  value_object<PlaneSearchOptions>("PlaneSearchOptions")
      .field("x", &PlaneSearchOptions::x)
      .field("y", &PlaneSearchOptions::y)
      .field("gridSize", &PlaneSearchOptions::gridSize)
      .field("normalized", &PlaneSearchOptions::normalized);
  value_object<Contours>("Contours")
      .field("points", &Contours::points)
      .field("rings", &Contours::rings)
      .field("area", &Contours::area);
  Class<PolygonSearch, RowSearch>("PolygonSearch")
      .factory<&make<PolygonSearch, const Calibrated&, const Query&, std::size_t, Searched,
                     PlaneSearchOptions>>("create(method, query, rows, searched, options)")
      .method<&PolygonSearch::start>("start(row)")
      .method<&PolygonSearch::probeCount>("probeCount")
      .method<&PolygonSearch::writeProbes>("writeProbes(axis, out)")
      .method<&PolygonSearch::answer>("answer(values)")
      .method<&PolygonSearch::outline>("outline")
      .method<&PolygonSearch::finalThreshold>("finalThreshold");
  expose<&planeScore>("planeScore(searched, options, x, y, value)");
}

}  // namespace coverset::embind
