#include "coverset/diagnostics/reliability.h"

#include <cstring>

#include "base/class_rows.h"

namespace coverset::embind {
namespace {

// The calibration error, the Brier score, and then each bin's seven numbers.
Array<double> flatReliability(FloatBlock rows, bool logits, Indices y, std::size_t bins,
                              bool equalCounts, std::int32_t column, double confidence) {
  static_assert(sizeof(ReliabilityBin) == 7 * sizeof(double));
  const Reliability found =
      reliability(classRows(rows, logits), y, {bins, equalCounts, column, confidence});
  Array<double> flat(2 + 7 * found.bins.size());
  flat[0] = found.expectedCalibrationError;
  flat[1] = found.brierScore;
  std::memcpy(&flat[2], found.bins.data(), found.bins.size() * sizeof(ReliabilityBin));
  return flat;
}

}  // namespace

COVERSET_UNIT(diagnostics_reliability) {
  expose<&flatReliability>("reliability(rows, logits, y, bins, equalCounts, column, confidence)");
}

}  // namespace coverset::embind
