#include <cmath>

#include "coverset/base/error.h"
#include "coverset/joint/boxes.h"
#include "coverset/joint/joint_shape.h"
#include "coverset/learners/mahalanobis.h"
#include "coverset/sets/plane_search.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

using Rows = Matrix<const double>;

void checkPair(Rows predictions, Rows y) {
  requireFinite("predictions", predictions);
  requireFinite("y", y);
}

void factor(Rows covariances, std::size_t d, bool shared, Matrix<double> out) {
  factorCovariances(shared ? "covariance" : "covariances", covariances, d, out);
}

void splitRows(std::size_t rows, std::size_t targets, bool correlated, Output out) {
  const JointSplit split = splitJointRows(rows, targets, correlated);
  out[0] = split.aside;
  out[1] = split.sampled;
}

void fitShape(bool correlated, Rows predictions, Rows y, std::size_t aside, double alpha,
              Output shape, Output scores) {
  (correlated ? fitEllipsoids : fitBoxes)({predictions, y, aside, alpha}, shape, scores);
}

// `window` is the least and greatest x, then y.
PlaneSearch newPlaneSearch(Values window, std::size_t size, double threshold, MassCheck::Kind kind,
                           double tolerance, double densest) {
  return {
      {window[0], window[1]}, {window[2], window[3]}, size, threshold, {kind, tolerance, densest}};
}

std::size_t countProbes(const PlaneSearch& search) {
  return search.done() ? 0 : search.grid().size();
}
void writeProbes(const PlaneSearch& search, Output xs, Output ys) {
  search.grid().writePoints(xs, ys);
}
void answerProbes(PlaneSearch& search, Values scores) { search.answer(scores); }
double massIfMissed(const PlaneSearch& search) {
  return search.missedMass() ? search.massFound() : -1;
}

double takeContours(const PlaneSearch& search, std::vector<double>& points,
                    std::vector<std::int32_t>& rings) {
  points = search.contours().points;
  rings = search.contours().rings;
  return search.contours().area;
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_joint) {
  expose<&checkPair>("checkPredictionsAndY");
  expose<&splitRows>("splitJointRows");
  expose<&fitShape>("fitJointShape");
  expose<&standardDeviations>("standardDeviations");
  expose<&factor>("factorCovariances");
  expose<&mahalanobisDistances>("mahalanobisDistances");
  expose<&ellipsoidLogVolumes>("ellipsoidLogVolumes");
  expose<&volumesFromLogs>("volumesFromLogs");
  expose<&ellipseOutline>("ellipseOutline");
  expose<&takeColumn>("takeColumn");
  expose<&putColumn>("putColumn");
  expose<&keepLargest>("keepLargest");
  expose<&boxVolumes>("boxVolumes");
  expose<&boxLogVolumes>("boxLogVolumes");
  expose<&boxesContain>("boxesContain");
  expose<&newPlaneSearch>("newPlaneSearch");
  expose<&countProbes>("countPlaneProbes");
  expose<&writeProbes>("writePlaneProbes");
  expose<&answerProbes>("answerPlaneProbes");
  expose<&massIfMissed>("planeMassIfMissed");
  expose<&takeContours>("takeContours");
}

}  // namespace coverset::embind::legacy
