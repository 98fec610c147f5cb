#include "coverset/calibration/calibrated.h"

#include "calibration/query.h"

namespace coverset::embind {
namespace {

Block* blockAt(double address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): JavaScript can hold an address only as a number.
  return reinterpret_cast<Block*>(static_cast<std::uintptr_t>(address));
}

void calibrateOn(Calibrated& method, Array<double> first, Array<double> second, Indices groups,
                 std::size_t groupCount, Values weights, Indices clusters,
                 Matrix<const double> basis, Indices columns, std::size_t classCount, double alpha,
                 double delta) {
  Strata strata(first.size(), {{Codes(groups), Labels(groupCount)}, weights, clusters, basis},
                {columns, classCount});
  Calibration::Scores sides(method.calibration().sides());
  sides.back() = std::move(second);
  sides.front() = std::move(first);
  method.calibrateOn(Calibration(std::move(sides), std::move(strata), {alpha, delta}));
}

std::size_t sides(const Calibrated& method) { return method.calibration().sides(); }

void rowThresholds(const Calibrated& method, const Query& query, Output out) {
  const RowThresholds found = method.calibration().thresholds(query, out.size());
  for (std::size_t row = 0; row < out.size(); ++row) out[row] = found[row];
}

void pValues(const Calibrated& method, Matrix<const double> scores, const Query& query,
             Matrix<double> out) {
  method.calibration().pValues(query, scores, out);
}

Shortfall shortfall(const Calibrated& method, double alpha) {
  return method.calibration().shortfall(alpha);
}

bool isBounded(const Calibrated& method, double alpha) {
  return shortfall(method, alpha).counts.empty();
}

bool lacksRows(const Calibrated& method, double alpha, std::size_t group) {
  return method.calibration().lacksRows(alpha, group);
}

bool knows(const Calibrated& method, double alpha) { return method.calibration().knows(alpha); }

}  // namespace

Query queryAt(Address<Query> wire) {
  auto& fields = *static_cast<QueryFields*>(wire.block->data);
  return {fields.alpha, Codes(Parameter<Indices>::from({blockAt(fields.groups)})),
          Parameter<Values>::from({blockAt(fields.weights)}),
          fields.basis == 0 ? Matrix<const double>()
                            : Parameter<Matrix<const double>>::from({blockAt(fields.basis)}),
          reinterpret_cast<bool*>(&fields.outweighed)};
}

COVERSET_UNIT(calibration_calibrated) {
  emscripten::register_type<Address<Query>>("QueryBlock");
  value_object<Shortfall>("Shortfall")
      .field("groups", &Shortfall::groups)
      .field("classes", &Shortfall::classes)
      .field("counts", &Shortfall::counts)
      .field("needed", &Shortfall::needed);
  Class<Calibrated, Saveable>("Calibrated")
      .method<&calibrateOn>(
          "calibrateOn(first, second, groups, groupCount, weights, clusters, basis, columns, "
          "classCount, alpha, delta)")
      .method<&sides>("sides")
      .method<&Calibrated::threshold>("threshold(query, column, lowerSide)")
      .method<&Calibrated::publish>("publish(scores)")
      .method<&rowThresholds>("rowThresholds(query, out)")
      .method<&pValues>("pValuesOfScores(scores, query, out)")
      .method<&shortfall>("shortfall(alpha)")
      .method<&isBounded>("isBounded(alpha)")
      .method<&lacksRows>("lacksRows(alpha, group)")
      .method<&Calibrated::compact>("compact")
      .method<&Calibrated::dropScores>("dropScores")
      .method<&knows>("knows(alpha)");
}

}  // namespace coverset::embind
