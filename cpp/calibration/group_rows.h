// The calibration rows of each group, for a method that needs more of them than a threshold.
#pragma once

#include <vector>

#include "coverset/calibration/strata.h"

namespace coverset {

// For a method that can use neither: to drop one would break its promise unseen.
void requireNoWeightsOrBasis(Values weights, Matrix<const double> basis);

// The groups that a method was calibrated with, if any.
class GroupRows {
 public:
  // Takes the groups, and gives the rows of each. After them comes one with no rows, which stands
  // for every unseen group. Of each cluster, one row is drawn. Weights and a basis are refused.
  std::vector<std::vector<std::int32_t>> divide(std::size_t rows, const Conditions& conditions);

  // How many lists `divide` gave.
  [[nodiscard]] std::size_t count() const { return labels_ ? labels_->size() + 1 : 1; }
  // The code of each new row's group.
  [[nodiscard]] Codes find(std::span<const Label> ofRows) const;
  // Refuses codes that do not fit calibration or these rows. Without groups there are none.
  [[nodiscard]] Indices checked(const Codes& codes, std::size_t rows) const;

  void state(Archive& archive) { archive.field("groups", labels_); }

 private:
  std::optional<Labels> labels_;
};

}  // namespace coverset
