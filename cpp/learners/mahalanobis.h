// The Mahalanobis distance sqrt((y - centre)' S^-1 (y - centre)), whose level sets are ellipsoids.
// With S = diag(4, 1), the point (2, 0) is at distance 1 from the origin.
//
// S is held as its Cholesky factor L, with S = L L': a row-major lower triangle of d * d values.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// The mean and covariance of finite rows. Without `centred` the mean is taken to be 0, as suits
// residuals. The result is positive definite even for constant or collinear columns or few rows:
// correlations shrink by d / (n + d) toward 0, and a constant column gets a small variance.
void fitCovariance(Matrix<const double> rows, bool centred, Output mean, Output covariance);

// The roots of a covariance's diagonal.
void standardDeviations(Values covariance, Output deviations);

// Factors each row of d * d values. Refuses one that is not symmetric and positive definite.
void factorCovariances(const char* field, Matrix<const double> covariances, std::size_t d,
                       Matrix<double> factors);

// `centres` and `factors` each have a row for every point, or one that all share.
void mahalanobisDistances(Matrix<const double> points, Matrix<const double> centres,
                          Matrix<const double> factors, Output distances);

void ellipsoidLogVolumes(Matrix<const double> factors, std::size_t d, PerRow radii, Output logs);

// Points around a 2-D ellipse, anticlockwise.
void ellipseOutline(Values centre, Values factor, double radius, Matrix<double> points);

}  // namespace coverset
