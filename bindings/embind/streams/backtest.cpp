#include "coverset/streams/backtest.h"

#include "base/expose.h"
#include "streams/reply.h"

namespace coverset::embind {
namespace {

std::uintptr_t run(ConstFlags covered, double alpha) {
  const auto [misses, expected, rough, rate, independence, both] = backtest(covered, alpha);
  return reply(misses, expected, rough, rate.statistic, rate.pValue, independence.statistic,
               independence.pValue, both.statistic, both.pValue);
}

}  // namespace

COVERSET_UNIT(streams_backtest) { expose<&run>("backtest(covered, alpha)"); }

}  // namespace coverset::embind
