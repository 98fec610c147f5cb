// Worst-slab coverage (Cauchois et al. 2021): the slab lower <= direction . x <= upper in which
// the fewest rows are covered. It is searched for on some rows and measured on the others, as in
// Romano et al. 2020, because the minimum over many slabs is low even when coverage is even.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

struct SlabSearch {
  // The least share of the search rows in a slab.
  double share = 0.1;
  // Random directions, tried beside the columns' own and that of a linear fit to the misses.
  std::size_t directions = 200;
  std::uint64_t seed = 0;
};

struct Slab {
  // In the features' own units.
  std::vector<double> direction;
  Range range;
  // Of the rows that the search never saw: how many are in the slab, and how many of those are
  // covered.
  double count = 0;
  double covered = 0;
};

// Needs at least two rows.
Slab worstSlab(Matrix<const double> features, ConstFlags covered, const SlabSearch& search = {});

}  // namespace coverset
