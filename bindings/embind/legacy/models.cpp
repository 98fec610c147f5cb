#include "coverset/calibration/clusters.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

void shuffle(std::int64_t seed, std::span<std::int32_t> out) {
  std::ranges::copy(shuffledRows(out.size(), seed), out.data());
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_models) { expose<&shuffle>("shuffleRows"); }

}  // namespace coverset::embind::legacy
