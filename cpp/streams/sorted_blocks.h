#pragma once

#include <cstddef>
#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// A multiset of scores that can be ranked and selected from while it changes. It is a list of
// short sorted blocks under a Fenwick tree of their sizes: each operation is an O(log size) search
// and a move within one block. Scores must not be NaN.
class SortedBlocks {
 public:
  SortedBlocks() = default;
  explicit SortedBlocks(Values ascending);

  [[nodiscard]] std::size_t size() const { return size_; }

  void insert(double score);
  // Removes one copy of a score that is present.
  void erase(double score);
  // erase(oldScore) and insert(newScore), in one move when they share a block.
  void replace(double oldScore, double newScore);

  // The k-th smallest score, for k in 1..size().
  [[nodiscard]] double smallest(std::size_t k) const {
    return blocks_.size() == 1 ? blocks_[0][k - 1] : select(k);
  }
  [[nodiscard]] std::size_t countBelow(double score) const;
  [[nodiscard]] std::size_t countAbove(double score) const;

 private:
  [[nodiscard]] double select(std::size_t k) const;
  [[nodiscard]] std::size_t blockOf(double score) const;
  void resized(std::size_t block, int change);
  void reshape(std::size_t block);
  void reindex();

  std::vector<std::vector<double>> blocks_{1};
  std::vector<double> tops_;  // The largest score of every block but the last.
  std::vector<std::size_t> fenwick_{0, 0};
  std::size_t size_ = 0;
};

}  // namespace coverset
