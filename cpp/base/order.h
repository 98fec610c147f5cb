// Selecting, sorting and searching doubles that are not NaN.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// The k-th smallest value, k in [1, size], in about one pass.
double kthSmallest(Values values, std::size_t k);

// The largest value that is left without the top `dropped`, rounded down. Of 1..10 without 2.5 it
// is 8. This is for robust scales: a threshold with a promise comes from calibration/rank.h.
inline double trimmedMaximum(Values values, double dropped) {
  return kthSmallest(values, values.size() - static_cast<std::size_t>(dropped));
}

// Sorts in place, in about linear time.
void sortValues(Output values);

struct Keyed {
  double key;
  double value;
};

// Writes the items to `sorted` in order of key, and overwrites them. Equal keys keep their order.
void sortByKey(std::span<Keyed> items, Keyed* sorted);

// The indices that put the values in ascending order. Equal values keep their order.
std::vector<std::int32_t> ascendingOrder(Values values);

// How many of the sorted values are below the probe.
inline std::size_t countBelow(Values sorted, double probe) {
  if (sorted.empty()) return 0;
  std::size_t first = 0;
  for (std::size_t left = sorted.size(); left > 1; left -= left / 2) {
    first += (sorted[first + left / 2 - 1] < probe) * (left / 2);
  }
  return first + (sorted[first] < probe);
}

// The same for many probes. `counts` may be the probes.
void countBelow(Values sorted, Values probes, Output counts);

}  // namespace coverset
