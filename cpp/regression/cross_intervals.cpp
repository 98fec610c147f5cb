#include "coverset/regression/cross_intervals.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/calibration/ranked_cell.h"

namespace coverset {
namespace {

// The residuals of one fold that may still be the answer, and the band that places them.
struct Run {
  const double* first;
  std::size_t size;
  // The weight of the residuals before each, or null if each weighs 1.
  const double* before;
  double shift;
  double scale;
  std::size_t below;

  [[nodiscard]] double sumAt(std::size_t i) const { return first[i] * scale + shift; }

  [[nodiscard]] double weightOf(std::size_t count) const {
    return before == nullptr ? double(count) : before[count] - before[0];
  }

  // Sums are compared, not residuals with a difference, so that rounding cannot change the order.
  [[nodiscard]] std::size_t countUnder(double limit, bool orEqual) const {
    const auto under = [&](std::size_t i) {
      return orEqual ? sumAt(i) <= limit : sumAt(i) < limit;
    };
    std::size_t count = 0;
    for (std::size_t left = size; left > 1; left -= left / 2)
      count += under(count + left / 2 - 1) * (left / 2);
    return count + under(count);
  }
};

// Quickselect over sorted runs: a pivot is ranked by a binary search in each.
class ShiftedSelection {
 public:
  explicit ShiftedSelection(const RankedScores& residuals) : residuals_(residuals) {
    if (residuals.tailWeights.empty()) return;
    before_.push_back(0);
    for (std::size_t fold = 0; fold + 1 < residuals.starts.size(); ++fold) {
      const RankedCell cell(residuals, fold, 1);
      for (std::size_t i = 0; i < cell.scores().size(); ++i)
        before_.push_back(before_.back() + cell.weightFrom(i) - cell.weightFrom(i + 1));
    }
  }

  [[nodiscard]] double total() const {
    return before_.empty() ? double(residuals_.scores.size()) : before_.back();
  }

  // The least of sign * predictions[fold] + residual * scales[fold] that has a weight of k at or
  // below it.
  double operator()(Values predictions, PerRow scales, double sign, double k) {
    const Indices starts = residuals_.starts;
    if (residuals_.scores.size() <= kShortRun * predictions.size()) {
      sums_.resize(residuals_.scores.size());
      for (std::size_t fold = 0; fold < predictions.size(); ++fold) {
        for (auto i = starts[fold]; i < starts[fold + 1]; ++i)
          sums_[i] = residuals_.scores[i] * scales[fold] + sign * predictions[fold];
      }
      return amongSums(k);
    }
    runs_.resize(predictions.size());
    for (std::size_t fold = 0; fold < predictions.size(); ++fold) {
      runs_[fold] = {residuals_.scores.data() + starts[fold],
                     std::size_t(starts[fold + 1] - starts[fold]),
                     before_.empty() ? nullptr : &before_[starts[fold]],
                     sign * predictions[fold],
                     scales[fold],
                     0};
    }
    for (double left = total();;) {
      std::erase_if(runs_, [](const Run& run) { return run.size == 0; });
      const Run& longest = *std::ranges::max_element(runs_, {}, &Run::size);
      // Aiming a little toward the middle puts the answer on the short side of the pivot.
      const double place = 0.02 + 0.96 * (k - 0.5) / left;
      const double pivot = longest.sumAt(std::size_t(place * double(longest.size)));
      if (const double atMost = weightAtMost(pivot); atMost < k) {
        for (Run& run : runs_) {
          run.first += run.below;
          run.size -= run.below;
          if (run.before != nullptr) run.before += run.below;
        }
        k -= atMost;
        left -= atMost;
        continue;
      }
      left = 0;
      for (Run& run : runs_) {
        run.size = run.below;
        if (run.size > 0 && run.sumAt(run.size - 1) == pivot)
          run.size = run.countUnder(pivot, false);
        left += run.weightOf(run.size);
      }
      if (left < k) return pivot;
    }
  }

 private:
  // Searching runs this short is slower than selecting among all their sums.
  static constexpr std::size_t kShortRun = 8;

  [[nodiscard]] double amongSums(double k) const {
    if (before_.empty()) return kthSmallest(sums_, std::size_t(k));
    for (const std::int32_t i : ascendingOrder(sums_)) {
      k -= before_[i + 1] - before_[i];
      if (k <= 0) return sums_[i];
    }
    return kInfinity;
  }

  double weightAtMost(double pivot) {
    double weight = 0;
    for (Run& run : runs_) {
      run.below = run.countUnder(pivot, true);
      weight += run.weightOf(run.below);
    }
    return weight;
  }

  const RankedScores& residuals_;
  std::vector<double> before_;
  std::vector<Run> runs_;
  std::vector<double> sums_;
};

}  // namespace

void crossConformalIntervals(const RankedScores& residuals, const FoldBands& bands, double alpha,
                             Range range, const IntervalsOut& out) {
  requireLevel({alpha});
  const bool points = bands.lower.data == bands.upper.data;
  requireFinite(points ? "predictions" : "lower", bands.lower);
  if (!points) requireFinite("upper", bands.upper);
  requirePositive("scales", bands.scales.flat());
  ShiftedSelection select(residuals);
  // Weights are whole numbers, so this is the conformal rank among that many points.
  const double withTest = select.total() + 1 / residuals.unit;
  double spare = std::floor(withTest * alpha) + 1;
  while (spare / withTest > alpha) --spare;
  const double k = withTest - spare;
  static constexpr double kUnscaled = 1;
  for (std::size_t i = 0; i < bands.lower.rows; ++i) {
    if (k > select.total()) {
      out.set(i, -kInfinity, kInfinity, range);
    } else {
      const PerRow scales = bands.scales.rows > 0 ? PerRow(bands.scales.row(i)) : PerRow(kUnscaled);
      out.set(i, 0 - select(bands.lower.row(i), scales, -1, k),
              select(bands.upper.row(i), scales, 1, k), range);
    }
  }
}

}  // namespace coverset
