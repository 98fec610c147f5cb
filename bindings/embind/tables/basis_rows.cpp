#include "coverset/tables/basis_rows.h"

#include "calibration/query.h"

namespace coverset::embind {

COVERSET_UNIT(tables_basis_rows) {
  COVERSET_USES(calibration_calibrated);
  expose<&checkTableBasis>("checkTableBasis(basis)");
  expose<&rowsWithoutThreshold>("rowsWithoutThreshold(method, query, out)");
}

}  // namespace coverset::embind
