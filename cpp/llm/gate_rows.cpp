#include "coverset/llm/gate_rows.h"

#include "coverset/base/error.h"
#include "coverset/calibration/label_chances.h"
#include "coverset/llm/signal_score.h"

namespace coverset {
namespace {

void requireColumn(const char* field, Values column, std::size_t size, Range range) {
  if (!column.empty()) requireLength(field, column.size(), size);
  requireWithin(field, column, range);
}

}  // namespace

GateStanding GateRows::standing(std::size_t row) const {
  return {confidences[row], rivals.empty() ? 0 : rivals[row], samples.empty() ? 0 : samples[row],
          graded};
}

void requireQuestions(const GateRows& examples, Indices groups, std::size_t groupCount,
                      Indices clusters) {
  const std::size_t size = examples.confidences.size();
  if (examples.graded) {
    requireFinite("confidence", examples.confidences);
  } else {
    requireWithin("probabilities", examples.confidences, {0, 1});
  }
  requireColumn("probabilities", examples.rivals, size, {0, 1});
  requireColumn("samples", examples.samples, size, {0, kInfinity});
  if (!groups.empty()) requireLength("groups", groups.size(), size);
  requireIndices("groups", groups, groupCount);
  if (!clusters.empty()) requireLength("clusters", clusters.size(), size);
}

void requireExamples(const GateRows& examples, const GateRule& rule, Indices clusters) {
  const std::size_t size = examples.confidences.size();
  requireLength("examples", examples.wrong.size(), size);
  requireColumn("probabilities", examples.truthProbabilities, size, {kUnknownTruth, 1});
  if (examples.labelChances.empty()) {
    requireChances({}, size, examples.leastChance);
  } else {
    requireLength("labelProbability", examples.labelChances.size(), size);
    // Which row stands for a cluster would depend on which were labelled.
    if (!clusters.empty()) {
      refuseAs("invalid-input", "labelProbability",
               "cannot be used with cluster. Draw one question of each cluster before you choose "
               "which to label, and leave cluster out");
    }
  }
  if (examples.signals.columns > 0) {
    if (examples.signals.columns > kMostSignals) {
      refuseAs("too-large", "signals", "must number at most 100", examples.signals.columns);
    }
    requireLength("signals", examples.signals.rows, size);
    requireFinite("signals", examples.signals);
  }
  if (std::holds_alternative<SetSizeRule>(rule) &&
      (examples.graded || examples.signals.columns > 0)) {
    refuseAs("invalid-option", "alpha",
             "makes sets of candidates, and so takes no signals or graded examples. Use maxError");
  }
}

}  // namespace coverset
