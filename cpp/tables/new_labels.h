// Labels that a table never had. A label that occurs once was new until that row came, so such
// rows tell how often new labels come (Good 1953), where, and how they score.
#pragma once

#include "coverset/learners/table.h"

namespace coverset {

// The classes that no row has. A backtest counts these as new, as they were at its origin.
RowIndices absentLabels(Values labels, std::size_t classes);

struct NewLabels {
  // The classes that one training cluster has alone, and their share of the training rows.
  RowIndices rare;
  double share = 0;

  static NewLabels fit(Values labels, Indices clusters, std::size_t classes);
  // Scales each row down, so that what it lacks of 1 is the chance of a new label.
  void leaveRoom(Matrix<double> probabilities) const;
};

}  // namespace coverset
