#include "coverset/risk/false_negatives.h"

#include "base/expose.h"
#include "coverset/risk/multi_label.h"

namespace coverset::embind {
namespace {

FalseNegativeControl calibrate(Matrix<const double> probabilities, Matrix<const double> truth,
                               double alpha, bool named, Indices groups, std::size_t groupCount,
                               Values weights, Indices clusters) {
  MultiLabelOptions options{alpha};
  if (named) options.classes = Labels(probabilities.columns);
  return FalseNegativeControl::calibrate(probabilities, truth, std::move(options),
                                         {{Codes(groups), Labels(groupCount)}, weights, clusters});
}

double threshold(const FalseNegativeControl& method, double alpha, Indices groups) {
  return method.threshold({alpha, Codes(groups)});
}

double rowsNeeded(const FalseNegativeControl& method, double alpha, Indices groups) {
  return method.rowsNeeded({alpha, Codes(groups)});
}

std::size_t predict(const FalseNegativeControl& method, Matrix<const double> probabilities,
                    double alpha, Indices groups, Flags bits, std::span<float> keys) {
  return method.predictInto(probabilities, {alpha, Codes(groups)}, bits, keys);
}

}  // namespace

COVERSET_UNIT(risk_false_negatives) {
  value_object<MeanMissed>("MeanMissed")
      .field("rate", &MeanMissed::rate)
      .field("count", &MeanMissed::count);
  expose<&falseNegativeRates>("falseNegativeRates(bits, truth, out)");
  expose<&meanMissed>("meanMissed(shares)");
  Class<FalseNegativeControl, Saveable>("FalseNegativeControl")
      .restorable()
      .factory<&calibrate>(
          "calibrate(probabilities, truth, alpha, named, groups, groupCount, weights, clusters)")
      .method<&threshold>("threshold(alpha, groups)")
      .method<&rowsNeeded>("rowsNeeded(alpha, groups)")
      .method<&predict>("predict(probabilities, alpha, groups, bits, keys)");
}

}  // namespace coverset::embind
