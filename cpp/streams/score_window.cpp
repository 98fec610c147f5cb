#include "coverset/streams/score_window.h"

#include <utility>

#include "coverset/base/order.h"
#include "coverset/calibration/rank.h"

namespace coverset {

void ScoreWindow::add(double score) {
  if (ring_.size() < capacity_) {
    ring_.push_back(score);
    if (score >= cut_) sorted_.insert(score);
    if (ring_.size() == capacity_ || ring_.size() == capacity_ / 4) review();
    return;
  }
  const double dropped = std::exchange(ring_[oldest_], score);
  if (dropped >= cut_ && score >= cut_) {
    sorted_.replace(dropped, score);
  } else if (dropped >= cut_) {
    sorted_.erase(dropped);
  } else if (score >= cut_) {
    sorted_.insert(score);
  }
  if (++oldest_ < capacity_) return;
  oldest_ = 0;
  review();
}

// Raises the cut if far more is sorted than was needed. Doing so only once a lap of the ring bounds
// the cost of sorting again.
void ScoreWindow::review() {
  const std::size_t kept = std::exchange(deepest_, 0) * 5 / 4 + size() / 32 + 1;
  if (4 * kept < 3 * sorted_.size()) sortFrom(sorted_.smallest(sorted_.size() + 1 - kept));
}

void ScoreWindow::sortFrom(double cut) {
  std::vector<double> scores;
  scores.reserve(size());
  for (const double score : ring_) {
    if (score >= cut) scores.push_back(score);
  }
  sortValues(scores);
  sorted_ = SortedBlocks(scores);
  cut_ = cut;
}

double ScoreWindow::threshold(double level) {
  const std::size_t rank = conformalRank(size(), {level});
  if (rank == 0) return -kInfinity;
  return rank > size() ? kInfinity : smallest(rank);
}

double ScoreWindow::pValue(double score) {
  reach(size());
  return (size() + 1.0 - sorted_.countBelow(score)) / (size() + 1.0);
}

void ScoreWindow::state(Archive& archive) {
  numberList(archive, ring_, capacity_, kLargestScore);
  archive.count(nullptr, oldest_, size() == capacity_ ? capacity_ - 1 : 0);
  if (archive.reads()) sortFrom(-kInfinity);
}

}  // namespace coverset
