#include "coverset/tables/examples.h"

#include "coverset/base/error.h"

namespace coverset {

void Examples::check() const {
  requireLength("categories", categories.size(), raw.columns);
  requireIndices("dates", dates, raw.columns);
  if (!y.empty()) requireLength("y", y.size(), raw.rows);
  if (!clusters.empty()) requireLength("clusters", clusters.size(), raw.rows);
  if (!time.empty()) requireLength("time", time.size(), raw.rows);
  requireFinite("y", y);
  requireIndices("clusters", clusters, raw.rows);
}

}  // namespace coverset
