#include "base/expose.h"
#include "coverset/calibration/threshold.h"
#include "coverset/tables/lanes.h"

namespace coverset::embind {
namespace {

Route chooseRoute(Indices branches, Indices fallbacks, Indices trialBranches,
                  ConstFlags trialHorizons, std::int32_t lane, std::size_t horizon,
                  ConstFlags lacking) {
  return LaneMap{branches, fallbacks, trialBranches, trialHorizons}.choose(lane, Horizon(horizon),
                                                                           lacking);
}

}  // namespace

COVERSET_UNIT(tables_router) {
  exposeEnum<Horizon>("Horizon");
  exposeEnum<Drift>("Drift");
  value_object<Route>("Route")
      .field("lane", &Route::lane)
      .field("trials", &Route::trials)
      .field("fewSubjects", &Route::fewSubjects)
      .field("drift", &Route::drift);
  Class<RowRouter, Saveable>("RowRouter")
      .restorable()
      .method<&RowRouter::route>("route(raw, times, lanes, horizons)");
  expose<&chooseRoute>(
      "chooseRoute(branches, fallbacks, trialBranches, trialHorizons, lane, horizon, lacking)");
  expose<&requireWeights>("checkTableWeights(weights)");
}

}  // namespace coverset::embind
