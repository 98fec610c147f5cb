#include "coverset/streams/drift_alarm.h"

#include "base/expose.h"
#include "coverset/base/error.h"
#include "coverset/calibration/label_chances.h"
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

void check(const DriftAlarm& alarm, Values scores, Values chances) {
  requireNumbers("scores", scores);
  requireChances(chances, scores.size(), alarm.settings().minLabelProbability);
}

}  // namespace

COVERSET_UNIT(streams_drift_alarm) {
  exposeEnum<DriftDirection>("DriftDirection");
  value_object<DriftSettings>("DriftSettings")
      .field("delta", &DriftSettings::delta)
      .field("direction", &DriftSettings::direction)
      .field("memory", &DriftSettings::memory)
      .field("seed", &DriftSettings::seed)
      .field("minLabelProbability", &DriftSettings::minLabelProbability);
  Class<DriftAlarm, Saveable>("DriftAlarm")
      .restorable()
      .factory<&make<DriftAlarm, DriftSettings, Values>>("create(settings, reference)")
      .method<&check>("check(scores, chances)")
      .method<&status>("status")
      .method<&observeOne>("observeOne(score)")
      .method<&DriftAlarm::observe>("observe(scores, logWealth, chances)");
}

}  // namespace coverset::embind
