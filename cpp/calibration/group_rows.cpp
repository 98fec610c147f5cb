#include "coverset/calibration/group_rows.h"

#include <numeric>

#include "coverset/base/error.h"
#include "coverset/calibration/clusters.h"

namespace coverset {

void requireNoWeightsOrBasis(Values weights, Matrix<const double> basis) {
  if (!given(weights) && basis.columns == 0) return;
  refuseAs("invalid-input", given(weights) ? "weights" : "basis",
           "cannot be used with this method");
}

std::vector<std::vector<std::int32_t>> GroupRows::divide(std::size_t rows,
                                                         const Conditions& conditions) {
  requireNoWeightsOrBasis(conditions.weights, conditions.basis);
  const Strata strata(rows, conditions, {});
  labels_ = strata.groups();
  std::vector<std::int32_t> used(rows);
  std::iota(used.begin(), used.end(), 0);
  if (!strata.clusters().empty()) used = oneRowOfEach(strata.cells(), strata.clusters());

  std::vector<std::vector<std::int32_t>> lists(count());
  if (labels_) {
    for (const std::int32_t row : used) lists[strata.cells()[row]].push_back(row);
  } else {
    lists[0] = std::move(used);
  }
  return lists;
}

Codes GroupRows::find(std::span<const Label> ofRows) const {
  requireSameUse("groups", true, labels_.has_value());
  return labels_.value_or(Labels()).find(ofRows);
}

Indices GroupRows::checked(const Codes& codes, std::size_t rows) const {
  const Indices view = codes.view();
  if (rows > 0) requireSameUse("groups", given(view), labels_.has_value());
  if (labels_) requireLength("groups", view.size(), rows);
  requireIndices("groups", view, count());
  return view;
}

}  // namespace coverset
