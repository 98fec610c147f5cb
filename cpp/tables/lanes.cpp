#include "coverset/tables/lanes.h"

#include "coverset/base/error.h"

namespace coverset {

Names namesOf(Drift) {
  static constexpr std::array kNames{"none", "tested", "untested"};
  return kNames;
}

Route LaneMap::choose(std::int32_t lane, Horizon horizon, ConstFlags lacking) const {
  requireLength("fallbacks", fallbacks.size(), branches.size());
  requireLength("trialHorizons", trialHorizons.size(), trialBranches.size());
  requireLength("lacking", lacking.size(), branches.size() + trialBranches.size());
  if (std::size_t(lane) >= branches.size())
    refuseAs("corrupt-save", "router", "must name a lane", lane);

  Route route;
  for (; fallbacks[lane] >= 0 && lacking[lane] != 0; lane = fallbacks[lane]) {
    if (fallbacks[lane] >= lane) refuse("fallbacks", "must be earlier", fallbacks[lane], lane);
    route.fewSubjects |= branches[lane] > 0;
  }
  route.lane = lane;
  if (horizon == Horizon::kInside) return route;

  std::size_t usable = 0;
  const auto addTrials = [&](Horizon of) {
    for (std::size_t trial = 0; trial < trialBranches.size(); ++trial) {
      if (trialBranches[trial] != branches[lane] || Horizon(trialHorizons[trial]) != of) continue;
      const bool lacks = lacking[branches.size() + trial] != 0;
      route.trials.push_back(lacks ? Route::kPassedOver : std::int32_t(trial));
      usable += lacks ? 0 : 1;
    }
  };
  if (horizon == Horizon::kNear) addTrials(Horizon::kNear);
  // Near trials are the start of the soon ones, which stand in unless all of them can serve.
  if (usable == 0 || usable < route.trials.size()) {
    route.trials.clear();
    usable = 0;
    addTrials(Horizon::kSoon);
    if (horizon > Horizon::kSoon) addTrials(Horizon::kFar);
  }
  route.drift = horizon == Horizon::kBeyond || usable == 0 ? Drift::kUntested : Drift::kTested;
  return route;
}

}  // namespace coverset
