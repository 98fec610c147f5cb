#include "coverset/streams/drift_alarm.h"

#include "base/expose.h"
#include "coverset/base/error.h"
#include "streams/reply.h"

namespace coverset::embind {
namespace {

std::uintptr_t status(const DriftAlarm& alarm) {
  const DriftStatus& now = alarm.status();
  return reply(now.steps, now.logWealth, now.pValue(), now.alarmAt, now.changeAt);
}

std::uintptr_t observeOne(DriftAlarm& alarm, double score) {
  alarm.observe({&score, 1});
  return status(alarm);
}

void check(Values scores) { requireNumbers("scores", scores); }

}  // namespace

COVERSET_UNIT(streams_drift_alarm) {
  exposeEnum<DriftDirection>("DriftDirection");
  value_object<DriftSettings>("DriftSettings")
      .field("delta", &DriftSettings::delta)
      .field("direction", &DriftSettings::direction)
      .field("memory", &DriftSettings::memory)
      .field("seed", &DriftSettings::seed);
  Class<DriftAlarm, Saveable>("DriftAlarm")
      .restorable()
      .factory<&make<DriftAlarm, DriftSettings, Values>>("create(settings, reference)")
      .factory<&check>("check(scores)")
      .method<&status>("status")
      .method<&observeOne>("observeOne(score)")
      .method<&DriftAlarm::observe>("observe(scores, logWealth)");
}

}  // namespace coverset::embind
