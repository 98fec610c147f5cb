// How large the next forecast's errors will be, from the errors that have arrived by its cutoff.
// It is the product of a mean error for each step, a factor for how rough the latest stretch has
// been, and one for the place in the season.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

class RunningScale {
 public:
  // Forecasts are made every `stride` steps. A period of 1 stands for none.
  RunningScale(std::size_t horizon, std::size_t stride, std::size_t period);

  // The scales of the forecast at `cutoff`, all 0 if the errors so far have been. Returns false,
  // and writes nothing, if none has arrived.
  bool estimate(std::size_t cutoff, Output scales);
  // That forecast's outcomes, which count from when they arrive. NaN is one that never does.
  void await(Values center, Values y);

 private:
  // A mean that forgets.
  struct Mean {
    double value = 0;
    double weight = 0;

    void add(double next, double most);
  };

  std::size_t horizon_;
  std::size_t stride_;
  std::size_t made_ = 0;
  // The absolute errors of the latest forecasts, as a ring of rows.
  std::size_t kept_;
  std::vector<double> awaited_;
  // For each step, and then for each place in the season.
  std::vector<Mean> means_;
  Mean roughness_{1, 1};
};

}  // namespace coverset
