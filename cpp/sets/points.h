// Point predictions, for the methods that build sets around them.
#pragma once

#include "coverset/sets/band.h"

namespace coverset {

struct Points {
  Values predictions;
  // How large an error to expect in each row. Give them in both calls or in neither.
  Values scales = {};

  [[nodiscard]] Bands bands() const { return Bands::around(predictions, scales); }
};

}  // namespace coverset
