#include "coverset/streams/levels.h"

#include <algorithm>

#include "coverset/base/error.h"
#include "coverset/calibration/rank.h"

namespace coverset {

Levels::Levels(Values alphas) : size_(alphas.size()) {
  if (size_ < 1 || size_ > kMostLevels) refuseOption("alpha", "must have 1 to 30 levels", size_);
  for (std::size_t i = 0; i < size_; ++i) {
    requireLevel({alphas[i]});
    std::size_t narrower = 0;
    for (std::size_t j = 0; j < size_; ++j) {
      if (j < i && alphas[j] == alphas[i]) refuseOption("alpha", "must not repeat", alphas[i]);
      narrower += alphas[j] > alphas[i];
    }
    order_[narrower] = i;
  }
}

void Levels::nest(double* thresholds, std::size_t stride) const {
  bool emptied = false;
  for (std::size_t k = size_; k-- > 0;) {
    double& threshold = thresholds[order_[k] * stride];
    emptied = emptied || threshold == -kInfinity;
    if (emptied && threshold < kInfinity) threshold = -kInfinity;
  }
  for (std::size_t k = 1; k < size_; ++k) {
    double& threshold = thresholds[order_[k] * stride];
    threshold = std::max(threshold, thresholds[order_[k - 1] * stride]);
  }
}

void Levels::nestEmpty(const IntervalsOut& out, std::size_t row, std::size_t stride) const {
  for (std::size_t k = size_ - 1; k > 0; --k) {
    const std::size_t wider = row + order_[k] * stride;
    const std::size_t at = row + order_[k - 1] * stride;
    if (out.empty[at] == 0) continue;
    out.lower[at] = out.upper[at] =
        std::min(std::max(out.lower[at], out.lower[wider]), out.upper[wider]);
  }
}

}  // namespace coverset
