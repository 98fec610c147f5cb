#include "coverset/streams/error_monitor.h"

#include "base/expose.h"
#include "streams/reply.h"

namespace coverset::embind {
namespace {

ErrorMonitor create(double maxError, double delta, double minLabelProbability) {
  return ErrorMonitor({maxError, delta, minLabelProbability});
}

std::uintptr_t status(const ErrorMonitor& monitor) {
  const DriftStatus& now = monitor.status();
  return reply(now.steps, now.logWealth, now.pValue(), now.alarmAt, now.changeAt,
               monitor.errorRate());
}

void observe(ErrorMonitor& monitor, ConstFlags correct, Values chances) {
  monitor.observe(correct, chances);
}

}  // namespace

COVERSET_UNIT(streams_error_monitor) {
  Class<ErrorMonitor, Saveable>("ErrorMonitor")
      .restorable()
      .factory<&create>("create(maxError, delta, minLabelProbability)")
      .method<&status>("status")
      .method<&observe>("observe(correct, chances)");
}

}  // namespace coverset::embind
