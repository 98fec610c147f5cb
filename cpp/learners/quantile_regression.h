#pragma once

#include "coverset/learners/linear_model.h"

namespace coverset {

// One output for each of `levels`, minimizing the sum of pinball losses plus penalty |b|^2 / 2.
// At penalty 0 this is scikit-learn's QuantileRegressor with alpha = 0. With no columns, level 0.5
// and y = 1, 2, 9, the intercept is 2.
LinearModel fitQuantileRegression(const Table& features, Values y, Values levels, double penalty,
                                  std::uint32_t degree);

}  // namespace coverset
