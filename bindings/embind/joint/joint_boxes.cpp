#include "coverset/joint/joint_boxes.h"

#include "calibration/query.h"

namespace coverset::embind {

// Gathers a chunk's distributions, one call a target. It views their blocks, so it must not outlast
// the chunk.
class TargetForecasts {
 public:
  using Rows = Matrix<const double>;

  void add(Family family, Rows first, Rows second, Rows third, Values levels, double tailScale) {
    targets_.push_back({family, first, second, third, levels, tailScale});
  }
  [[nodiscard]] BoxRows rows() const { return {.distributions = targets_}; }

 private:
  std::vector<Forecasts> targets_;
};

namespace {

using Rows = Matrix<const double>;

void scorePoints(const JointBoxes& method, Rows predictions, Rows scales, Rows y, Output out) {
  method.score({predictions, scales}, y, out);
}

void predictPoints(const JointBoxes& method, Rows predictions, Rows scales, const Query& query,
                   Matrix<double> lower, Matrix<double> upper) {
  method.predictInto({predictions, scales}, query, lower, upper);
}

void scoreForecasts(const JointBoxes& method, const TargetForecasts& targets, Rows y, Output out) {
  method.score(targets.rows(), y, out);
}

void predictForecasts(const JointBoxes& method, const TargetForecasts& targets, const Query& query,
                      Matrix<double> lower, Matrix<double> upper) {
  method.predictInto(targets.rows(), query, lower, upper);
}

}  // namespace

COVERSET_UNIT(joint_joint_boxes) {
  COVERSET_USES(calibration_calibrated);
  COVERSET_USES(distributions_forecasts);
  exposeEnum<BoxSource>("BoxSource");
  Class<TargetForecasts>("TargetForecasts")
      .factory<&make<TargetForecasts>>("create")
      .method<&TargetForecasts::add>("add(family, first, second, third, levels, tailScale)");
  Class<JointBoxes, Calibrated>("JointBoxes")
      .restorable()
      .factory<&make<JointBoxes, BoxSource, std::size_t>>("create(source, targets)")
      .factory<&JointBoxes::withScales>("withScales(scales)")
      .factory<&JointBoxes::withCovariance>("withCovariance(covariance, targets)")
      .method<&scorePoints>("scorePoints(predictions, scales, y, out)")
      .method<&predictPoints>("predictPoints(predictions, scales, query, lower, upper)")
      .method<&scoreForecasts>("scoreForecasts(targets, y, out)")
      .method<&predictForecasts>("predictForecasts(targets, query, lower, upper)");
  expose<&boxVolumes>("boxVolumes(lower, upper, out)");
  expose<&boxLogVolumes>("boxLogVolumes(lower, upper, out)");
  expose<&boxesContain>("boxesContain(lower, upper, y, out)");
}

}  // namespace coverset::embind
