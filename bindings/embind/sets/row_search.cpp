#include "coverset/sets/row_search.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(sets_row_search) {
  COVERSET_USES(calibration_calibrated);
  exposeEnum<Searched>("Searched");
  value_object<MissedMass>("MissedMass")
      .field("rows", &MissedMass::rows)
      .field("firstRow", &MissedMass::firstRow)
      .field("found", &MissedMass::found);
  Class<RowSearch>("RowSearch").method<&RowSearch::missed>("missed");
}

}  // namespace coverset::embind
