#include "coverset/tables/basis_rows.h"

namespace coverset {

void checkTableBasis(Matrix<const double> basis) {
  static_cast<void>(Strata(basis.rows, {.basis = basis}, {}));
}

void rowsWithoutThreshold(const Calibrated& method, const Query& query, Flags out) {
  const RowThresholds found = method.calibration().thresholds(query, out.size());
  const Matrix<const double> thresholds = found.matrix();
  for (std::size_t row = 0; row < out.size(); ++row) {
    out[row] = 1;
    for (const double threshold : thresholds.row(thresholds.rows == 1 ? 0 : row))
      out[row] &= threshold == kInfinity;
  }
}

}  // namespace coverset
