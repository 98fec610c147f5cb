#include "coverset/learners/bit_coder.h"

#include <algorithm>
#include <bit>

namespace coverset {
namespace {

constexpr int kCodeBytes = 4;
constexpr std::int32_t kHalf = 1 << 15;
// No bit is ever free, so a few bytes of a damaged save cannot unfold into a vast model.
constexpr std::int32_t kMostLean = kHalf - (1 << 9);
constexpr int kMemoryBits = 5;
constexpr unsigned kMostWidth = 63;

}  // namespace

BitCoder::BitCoder(Archive& archive) : archive_(archive) {
  if (!reads()) return;
  archive(bytes_);
  for (int k = 0; k < kCodeBytes; ++k) shift();
}

void BitCoder::shift() {
  if (reads()) {
    require(taken_ < bytes_.size());
    code_ = code_ << 8 | bytes_[taken_++];
  } else {
    bytes_.push_back(low_ >> 24);
  }
  low_ <<= 8;
  high_ = high_ << 8 | 0xFF;
}

bool BitCoder::bit(bool value, std::int16_t& lean) {
  const std::uint32_t middle = low_ + ((std::uint64_t(high_ - low_) * (kHalf + lean)) >> 16);
  if (reads()) value = code_ <= middle;
  high_ = value ? middle : high_;
  low_ = value ? low_ : middle + 1;
  lean = std::int16_t(lean + (((value ? kMostLean : -kMostLean) - lean) >> kMemoryBits));
  while ((low_ ^ high_) >> 24 == 0) shift();
  return value;
}

std::uint32_t BitCoder::below(std::uint32_t value, std::uint32_t limit, Habits& habits) {
  std::uint32_t first = 0;
  for (std::size_t node = 1; limit - first > 1;) {
    const std::uint32_t middle = (first + limit) / 2;
    const bool above = bit(value >= middle, habits[node < habits.size() ? node : 0]);
    (above ? first : limit) = middle;
    node = 2 * node + std::size_t(above);
  }
  return first;
}

// Elias's gamma code: the number of bits, and then the bits.
std::uint64_t BitCoder::count(std::uint64_t value, Habits& habits) {
  unsigned width = 0;
  while (width < kMostWidth && bit(value >> width != 0, habits[width])) ++width;
  std::uint64_t result = width > 0 ? 1 : 0;
  for (unsigned left = width; left > 1; --left) {
    std::int16_t& lean = habits[kMostWidth + (left == width ? width : 0)];
    result = 2 * result + std::uint64_t(bit((value >> (left - 2) & 1) != 0, lean));
  }
  return result;
}

std::uint64_t BitCoder::near(std::uint64_t value, std::uint64_t guess, Habits& habits) {
  const bool less = std::int64_t(value - guess) < 0;
  const std::uint64_t distance = count(less ? guess - value : value - guess, habits);
  return distance > 0 && bit(less, habits.back()) ? guess - distance : guess + distance;
}

void BitCoder::numbers(std::vector<double>& values, std::size_t most) {
  values.resize(std::min<std::uint64_t>(count(values.size(), ofNumbers_[0]), most));
  std::uint64_t last = 0;
  std::uint64_t zeros = 0;
  for (double& value : values) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const bool negative = bit(bits >> 63 != 0, ofNumbers_[1][last >> 63]);
    const std::uint64_t size = bits << 1 >> 1;
    zeros = near(std::countr_zero(size | 1ULL << 52), zeros, ofNumbers_[2]) % 64;
    last = near(size >> zeros, last << 1 >> 1 >> zeros, ofNumbers_[3]) << zeros;
    last |= std::uint64_t(negative) << 63;
    if (reads()) value = std::bit_cast<double>(last);
  }
}

void BitCoder::finish() {
  if (reads()) return require(taken_ == bytes_.size());
  for (int k = 0; k < kCodeBytes; ++k) shift();
  archive_(bytes_);
}

}  // namespace coverset
