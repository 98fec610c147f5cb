// A tree cuts one column at a time, so it can hardly see how two columns differ if they move
// together, as the sizes of one object do. A contrast gives it that difference as a feature.
#pragma once

#include "coverset/learners/table.h"

namespace coverset {

struct Contrast {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  double slope = 0;

  [[nodiscard]] double of(Values row) const { return row[first] - slope * row[second]; }
  void state(Archive& archive) { archive(first, second, slope); }
};

// For the few most correlated pairs of these columns, if they are strongly so.
std::vector<Contrast> findContrasts(const Table& features, Indices columns);

}  // namespace coverset
