#include "coverset/learners/additive_fit.h"

#include <cmath>

#include "coverset/base/order.h"
#include "coverset/learners/binning.h"

namespace coverset {
namespace {

constexpr std::size_t kSteps = 12;
constexpr std::size_t kRowsForCuts = 2048;
constexpr int kPasses = 2;

// Each row's step. Missing values have the last to themselves.
std::vector<std::uint8_t> stepsOf(Values column) {
  Column sample;
  for (std::size_t i = 0; i < column.size(); i += 1 + column.size() / kRowsForCuts) {
    if (!std::isnan(column[i])) sample.push_back(column[i]);
  }
  const Column cuts = sample.empty() ? sample : cutPoints(sample, kSteps);
  std::vector<std::uint8_t> steps(column.size());
  for (std::size_t i = 0; i < column.size(); ++i)
    steps[i] = std::isnan(column[i]) ? kSteps : countBelow(cuts, column[i]);
  return steps;
}

}  // namespace

Column additiveResiduals(const Table& raw, Indices categories, Values y) {
  Column residuals = TargetScale::fit(y).shrink(y);
  for (int pass = 0; pass < kPasses; ++pass) {
    for (std::size_t j = 0; j < raw.columns; ++j) {
      if (categories[j] > 0) continue;
      const std::vector<std::uint8_t> steps = stepsOf(raw.column(j));
      double sums[kSteps + 1] = {};
      double rows[kSteps + 1] = {};
      for (std::size_t i = 0; i < raw.rows; ++i) {
        sums[steps[i]] += residuals[i];
        rows[steps[i]] += 1;
      }
      for (std::size_t i = 0; i < raw.rows; ++i) residuals[i] -= sums[steps[i]] / rows[steps[i]];
    }
  }
  return residuals;
}

}  // namespace coverset
