#include "coverset/joint/joint_ellipsoids.h"

#include "calibration/query.h"
#include "coverset/learners/mahalanobis.h"

namespace coverset::embind {
namespace {

using Rows = Matrix<const double>;

void score(const JointEllipsoids& method, Rows predictions, Rows covariances, Rows y, Output out) {
  method.score({predictions, covariances}, y, out);
}

void predict(const JointEllipsoids& method, Rows predictions, Rows covariances, const Query& query,
             Matrix<double> factors, Output radii) {
  method.predictInto({predictions, covariances}, query, factors, radii);
}

}  // namespace

COVERSET_UNIT(joint_joint_ellipsoids) {
  COVERSET_USES(calibration_calibrated);
  Class<JointEllipsoids, Calibrated>("JointEllipsoids")
      .restorable()
      .factory<&make<JointEllipsoids, std::size_t, Values>>("create(targets, covariance)")
      .method<&JointEllipsoids::sharedFactor>("sharedFactor")
      .method<&score>("score(predictions, covariances, y, out)")
      .method<&predict>("predict(predictions, covariances, query, factors, radii)");
  expose<&ellipsoidVolumes>("ellipsoidVolumes(factors, targets, radii, out)");
  expose<&ellipsoidLogVolumes>("ellipsoidLogVolumes(factors, targets, radii, out)");
  expose<&ellipsoidsContain>("ellipsoidsContain(centres, factors, radii, y, out)");
  expose<&outlineOfEllipse>("outlineOfEllipse(centre, factor, radius, points)");
}

}  // namespace coverset::embind
