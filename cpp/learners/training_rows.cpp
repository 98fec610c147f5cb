#include "coverset/learners/training_rows.h"

#include <cmath>

#include "coverset/base/error.h"

namespace coverset {

void TrainingRows::check() const {
  if (raw.rows == 0) refuse("features", "must have at least 1 row", 0);
  requireLength("categories", categories.size(), raw.columns);
  requireIndices("categories", categories, std::numeric_limits<std::int32_t>::max());
  requireLength("y", y.size(), raw.rows);
  if (!clusters.empty()) requireLength("clusters", clusters.size(), raw.rows);
  requireFinite("y", y);
  for (const double& value : raw.values) {
    if (!std::isinf(value)) continue;
    const std::size_t at = &value - raw.values.data();
    refuse("features", "must be finite or missing", value, at / raw.columns, at % raw.columns);
  }
}

}  // namespace coverset
