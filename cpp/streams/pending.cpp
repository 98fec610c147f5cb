#include "coverset/streams/pending.h"

#include <algorithm>

namespace coverset {

void Pending::reserve(std::size_t records) {
  const std::size_t needed = (used_ + records) * stride_;
  if (needed > slots_.size()) slots_.resize(needed);
}

double* Pending::add(double id) {
  lastDropped_ = 0;
  if (size_ == capacity_) {
    while (slots_[oldest_ + 1] == 0) oldest_ += stride_;
    lastDropped_ = slots_[oldest_];
    remove(&slots_[oldest_ + kHeader]);
    ++dropped_;
  }
  reserve(1);
  ++size_;
  double* slot = &slots_[used_++ * stride_];
  slot[0] = id;
  slot[1] = 1;
  return slot + kHeader;
}

double* Pending::find(double id) {
  if (size_ == 0) return nullptr;
  std::size_t first = 0;
  for (std::size_t left = used_; left > 1; left -= left / 2) {
    if (slots_[(first + left / 2) * stride_] <= id) first += left / 2;
  }
  double* slot = &slots_[first * stride_];
  return slot[0] == id && slot[1] != 0 ? slot + kHeader : nullptr;
}

std::vector<double> Pending::idsWith(double first) const {
  std::vector<double> ids;
  for (std::size_t slot = oldest_; slot < used_ * stride_; slot += stride_) {
    if (slots_[slot + 1] != 0 && slots_[slot + kHeader] == first) ids.push_back(slots_[slot]);
  }
  return ids;
}

void Pending::remove(double* record) {
  record[-1] = 0;
  --size_;
  if (size_ == 0) used_ = oldest_ = 0;
  // Sweeping only when a quarter of the slots are dead costs O(1) a removal.
  if (size_ > 0 && 4 * size_ <= 3 * used_) compact();
}

void Pending::compact() {
  std::size_t end = 0;
  for (std::size_t slot = oldest_; slot < used_ * stride_; slot += stride_) {
    if (slots_[slot + 1] == 0) continue;
    if (end != slot) std::copy_n(&slots_[slot], stride_, &slots_[end]);
    end += stride_;
  }
  used_ = size_;
  oldest_ = 0;
}

void Pending::state(Archive& archive, double lastId) {
  archive.within(nullptr, dropped_, 0, kLargestCount);
  if (!archive.reads()) {
    Pending live = *this;
    live.compact();
    live.slots_.resize(size_ * stride_);
    return archive(live.slots_);
  }
  numberList(archive, slots_, slots_.max_size(), kInfinity);
  size_ = used_ = slots_.size() / stride_;
  archive.require(slots_.size() % stride_ == 0 && size_ <= capacity_);
  double previous = 0;
  for (std::size_t slot = 0; slot < slots_.size(); slot += stride_) {
    archive.require(slots_[slot] > previous && slots_[slot] <= lastId && slots_[slot + 1] == 1);
    previous = slots_[slot];
  }
}

}  // namespace coverset
