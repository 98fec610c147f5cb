#include "coverset/learners/model_archive.h"

#include <bit>
#include <cmath>

namespace coverset {

static_assert(std::endian::native == std::endian::little);

void ModelArchive::check(bool condition) {
  if (!condition) throw DamagedModel();
}

void ModelArchive::transfer(void* data, std::size_t bytes) {
  auto* first = static_cast<std::uint8_t*>(data);
  if (!loading_) {
    for (std::size_t i = 0; i < bytes; ++i) saved_.push_back(first[i]);
    return;
  }
  check(bytes <= unread_.size());
  std::copy_n(unread_.data(), bytes, first);
  unread_ = unread_.subspan(bytes);
}

std::uint32_t ModelArchive::small(std::uint32_t value, std::size_t limit) {
  std::uint32_t result = 0;
  for (unsigned shift = 0;; shift += 7, value >>= 7) {
    std::uint8_t byte = (value & 0x7F) | (value > 0x7F ? 0x80 : 0);
    transfer(&byte, 1);
    check(shift < 32);
    result |= std::uint32_t(byte & 0x7F) << shift;
    if (byte < 0x80) break;
  }
  check(result < limit);
  return result;
}

std::size_t ModelArchive::length(std::size_t current, std::size_t itemBytes) {
  auto count = std::uint32_t(current);
  field(count);
  check(!loading_ || count <= unread_.size() / itemBytes);
  return count;
}

}  // namespace coverset
