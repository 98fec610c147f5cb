#include "coverset/streams/sorted_blocks.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "coverset/base/order.h"
#include "coverset/base/simd/vector.h"

namespace coverset {
namespace {

// Moving half a block costs about as much as one cache miss.
constexpr std::size_t kLargestBlock = 1024;
constexpr std::size_t kSmallestBlock = kLargestBlock / 8;

// Each step of a search waits for the one before, so the last few scores are counted side by side.
[[gnu::flatten]] std::size_t position(Values sorted, double score) {
  constexpr std::size_t kCounted = 32;
  std::size_t first = 0;
  std::size_t left = sorted.size();
  for (; left > kCounted; left -= left / 2)
    first += (sorted[first + left / 2 - 1] < score) * (left / 2);
  simd::Mask<double> below{};
  simd::forEachVector(sorted.data() + first, left, kInfinity,
                      [&](simd::F64x2 lanes, std::size_t) { below -= lanes < score; });
  return first + below[0] + below[1];
}

std::vector<double> copyOf(Values scores) { return {scores.begin(), scores.end()}; }

template <class Vector>
auto at(Vector& vector, std::size_t index) {
  return vector.begin() + static_cast<std::ptrdiff_t>(index);
}

std::size_t lowestBit(std::size_t i) { return i & (~i + 1); }

}  // namespace

SortedBlocks::SortedBlocks(Values ascending) : size_(ascending.size()) {
  const std::size_t count = std::max<std::size_t>(1, 2 * size_ / kLargestBlock);
  blocks_.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Values block = ascending.first(ascending.size() / (count - i));
    blocks_[i] = copyOf(block);
    ascending = ascending.subspan(block.size());
  }
  reindex();
}

std::size_t SortedBlocks::blockOf(double score) const { return position(tops_, score); }

void SortedBlocks::insert(double score) {
  const std::size_t index = blockOf(score);
  std::vector<double>& block = blocks_[index];
  const std::size_t place = position(block, score);
  block.push_back(score);
  std::copy_backward(at(block, place), block.end() - 1, block.end());
  block[place] = score;
  resized(index, 1);
}

void SortedBlocks::erase(double score) {
  const std::size_t index = blockOf(score);
  std::vector<double>& block = blocks_[index];
  block.erase(at(block, position(block, score)));
  resized(index, -1);
}

void SortedBlocks::replace(double oldScore, double newScore) {
  if (blocks_.size() > 1) {
    erase(oldScore);
    insert(newScore);
    return;
  }
  std::vector<double>& block = blocks_[0];
  const auto hole = at(block, position(block, oldScore));
  const auto place = at(block, position(block, newScore));
  if (place > hole) {
    *std::copy(hole + 1, place, hole) = newScore;
  } else {
    std::copy_backward(place, hole, hole + 1);
    *place = newScore;
  }
}

double SortedBlocks::select(std::size_t k) const {
  std::size_t index = 0;
  for (std::size_t stride = std::bit_floor(blocks_.size()); stride > 0; stride /= 2) {
    if (index + stride < fenwick_.size() && fenwick_[index + stride] < k) {
      index += stride;
      k -= fenwick_[index];
    }
  }
  return blocks_[index][k - 1];
}

std::size_t SortedBlocks::countBelow(double score) const {
  const std::size_t index = blockOf(score);
  std::size_t count = position(blocks_[index], score);
  for (std::size_t i = index; i > 0; i -= lowestBit(i)) count += fenwick_[i];
  return count;
}

std::size_t SortedBlocks::countAbove(double score) const {
  return score == kInfinity ? 0 : size_ - countBelow(std::nextafter(score, kInfinity));
}

void SortedBlocks::resized(std::size_t block, int change) {
  size_ += change;
  const std::size_t length = blocks_[block].size();
  if (length > kLargestBlock || (length < kSmallestBlock && blocks_.size() > 1)) {
    reshape(block);
    return;
  }
  if (block < tops_.size()) tops_[block] = blocks_[block].back();
  for (std::size_t i = block + 1; i < fenwick_.size(); i += lowestBit(i)) fenwick_[i] += change;
}

// Joins a short block to its neighbour, and halves a long one. Blocks change places by swaps, which
// take far less code than inserting into a vector of vectors.
void SortedBlocks::reshape(std::size_t block) {
  if (blocks_[block].size() < kSmallestBlock) {
    block = std::min(block, blocks_.size() - 2);
    for (const double score : blocks_[block + 1]) blocks_[block].push_back(score);
    for (std::size_t i = block + 2; i < blocks_.size(); ++i) blocks_[i - 1].swap(blocks_[i]);
    blocks_.pop_back();
  }
  if (blocks_[block].size() > kLargestBlock) {
    const std::vector<double> whole = std::move(blocks_[block]);
    blocks_.resize(blocks_.size() + 1);
    for (std::size_t i = blocks_.size() - 1; i > block + 1; --i) blocks_[i - 1].swap(blocks_[i]);
    blocks_[block] = copyOf(Values(whole).first(whole.size() / 2));
    blocks_[block + 1] = copyOf(Values(whole).subspan(whole.size() / 2));
  }
  reindex();
}

void SortedBlocks::reindex() {
  tops_.resize(blocks_.size() - 1);
  fenwick_ = std::vector<std::size_t>(blocks_.size() + 1);
  for (std::size_t i = 1; i < fenwick_.size(); ++i) {
    if (i <= tops_.size()) tops_[i - 1] = blocks_[i - 1].back();
    fenwick_[i] += blocks_[i - 1].size();
    if (i + lowestBit(i) < fenwick_.size()) fenwick_[i + lowestBit(i)] += fenwick_[i];
  }
}

}  // namespace coverset
