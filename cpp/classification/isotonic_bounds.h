// What isotonic regression of 0/1 outcomes on scores gives a new score, when that is added to them
// with the outcome 0 (the lower bound) and with 1 (the upper). Both are step functions, found for
// all scores in one pass over the convex hull of the cumulative sums (Vovk, Petej and Fedorova
// 2015). Zeros at 1 and 3 and ones at 2 and 4 give 1/3 and 2/3 at 2.5.
#pragma once

#include <vector>

#include "coverset/base/archive.h"

namespace coverset {

// Any number of such regressions, numbered in the order that they were added.
class IsotonicBounds {
 public:
  // Adds one, from the scores of each outcome, which may be infinite. It overwrites them.
  void add(Output zeros, Output ones);

  [[nodiscard]] std::size_t size() const { return starts_.size() / 2; }
  // Neither output may be the scores. Each is taken to tie with the calibration scores that lie
  // within the share `slack` of it.
  void find(std::size_t regression, Values scores, Output lower, Output upper,
            double slack = 0) const;

  void state(Archive& archive);

 private:
  void addSteps(Values others, Values same, bool mirrored);
  void lookUp(std::size_t function, Output scores) const;

  // A step has its height up to and including its edge, and a function's last edge is infinite.
  // Each regression has two functions: the upper bound, and the lower bound at minus the score.
  std::vector<std::int32_t> starts_ = std::vector<std::int32_t>(1);
  std::vector<double> edges_;
  std::vector<double> heights_;
};

}  // namespace coverset
