// How large the next forecast's errors will be, from the errors that have arrived by its cutoff. It
// is a size for each step, which follows how rough the latest stretch has been, times a factor for
// the place in the season and for how much a positive series has grown.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

class RunningScale {
 public:
  // Forecasts are made every `stride` steps. A period of 1 stands for none. With `relative`, sizes
  // are shares of the forecast, and the series must be positive.
  RunningScale(std::size_t horizon, std::size_t stride, std::size_t period, bool relative);

  // The sizes and factors of the forecast at `cutoff`. The sizes are 0 if every error so far has
  // been. Returns false if none has arrived.
  bool estimate(std::size_t cutoff, Values center, Output sizes, Output factors);
  // That forecast's outcomes, which count from when they arrive. NaN is one that never does.
  void await(Values center, Values y);
  // Each value of the series, in order.
  void observe(double y);

 private:
  // A mean of about the last `most` values.
  struct Mean {
    double value = 0;
    double weight = 0;

    void add(double next, double most);
  };

  [[nodiscard]] double unit(double center) const;

  std::size_t horizon_;
  std::size_t stride_;
  std::size_t made_ = 0;
  // The absolute errors of the latest forecasts, as a ring of rows.
  std::size_t kept_;
  std::vector<double> awaited_;
  // For each step, and then for each place in the season.
  std::vector<Mean> means_;
  double seasonTotal_;
  Mean roughness_{1, 1};
  // The level now, and when the errors behind the sizes were made.
  Mean level_;
  Mean pastLevel_;
  // How many more positive values must come before the level is a guide to the errors.
  double unproven_ = 0;
  bool relative_;
};

}  // namespace coverset
