#include "coverset/streams/error_monitor.h"

#include "coverset/base/error.h"
#include "coverset/base/packed.h"
#include "coverset/calibration/label_chances.h"
#include "coverset/streams/saved_numbers.h"

namespace coverset {
namespace {

// Each bet is the likelihood ratio for odds of an error this many times those of the limit.
constexpr std::array kOddsRatios{1.25, 1.7, 3.0, 8.0};

}  // namespace

ErrorMonitor::ErrorMonitor(const MonitorSettings& settings) : settings_(settings) {
  if (!(settings.maxError > 0 && settings.maxError < 1)) {
    refuseOption("maxError", "must be above 0 and below 1", settings.maxError);
  }
  if (!(settings.delta > 0 && settings.delta < 1)) {
    refuseOption("delta", "must be above 0 and below 1", settings.delta);
  }
  requireLeastChance(settings.minLabelProbability);
}

void ErrorMonitor::observe(ConstFlags correct, Values labelProbabilities) {
  const double least = settings_.minLabelProbability;
  requireChances(labelProbabilities, correct.size(), least);
  for (std::size_t i = 0; i < correct.size(); ++i) {
    const double weight = labelProbabilities.empty() ? 1 : least / labelProbabilities[i];
    const double wrong = correct[i] == 0 ? 1 : 0;
    weight_ += weight;
    wrongWeight_ += weight * wrong;
    std::array gains = kOddsRatios;
    for (double& gain : gains) {
      const double bet = (gain - 1) / (1 + (gain - 1) * settings_.maxError);
      gain = std::log1p(bet * weight * (wrong - settings_.maxError));
    }
    bets_.step(gains, settings_.delta);
  }
}

void ErrorMonitor::observe(bool correct, std::optional<double> labelProbability) {
  const std::uint8_t flag = correct ? 1 : 0;
  observe({&flag, 1}, labelProbability ? Values(&*labelProbability, 1) : Values());
}

void ErrorMonitor::state(Archive& archive) {
  archive.field("maxError", settings_.maxError);
  archive.field("delta", settings_.delta);
  archive.field("minLabelProbability", settings_.minLabelProbability);
  if (archive.reads()) *this = ErrorMonitor(settings_);
  packed<double>(archive, "numbers", [&](Archive& part) {
    bets_.numbers(part);
    part.within(nullptr, weight_, 0, kLargestCount);
    part.within(nullptr, wrongWeight_, 0, weight_);
  });
}

}  // namespace coverset
