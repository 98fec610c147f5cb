// Where coverage is uneven.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// Puts the rows into at most `count` strata of about equal size, in order of value and with equal
// values together. Few distinct values get a stratum each, and NaN gets a last one of its own.
// Returns the least and greatest value of each stratum.
std::vector<double> stratify(Values values, std::size_t count, std::span<std::int32_t> strata);

struct Unevenness {
  // The mean distance of the strata's coverages from 1 - alpha (Ding et al. 2023). Coverages 0.8
  // and 0.95 give 0.075 at alpha 0.1.
  double gap = 0;
  // The first stratum with the lowest coverage.
  std::size_t worst = 0;
};

Unevenness unevenness(Values coverages, double alpha);

}  // namespace coverset
