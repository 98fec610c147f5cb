#include "coverset/learners/cross_model.h"

#include <cmath>

#include "coverset/base/error.h"

namespace coverset {

Column CrossModel::score(const Table& raw, Values y) const {
  requireLength("y", y.size(), raw.rows);
  requireFinite("y", y);
  return scoreRows(raw, y);
}

Column CrossModel::distances(Values y, Values centers) {
  Column errors = difference(y, centers);
  for (double& error : errors) error = std::abs(error);
  return errors;
}

}  // namespace coverset
