#include "coverset/base/packed.h"

#include <bit>
#include <exception>

namespace coverset {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Unit>
constexpr bool kInBytes = sizeof(Unit) == 1;

}  // namespace

template <class Unit>
void PackedArchive<Unit>::values(void* data, std::size_t byteCount) {
  auto* first = static_cast<Unit*>(data);
  const std::size_t units = byteCount / sizeof(Unit);
  if (!reads()) {
    const std::size_t used = written_->size();
    written_->resize(used + units);
    std::copy_n(first, units, written_->data() + used);
    return;
  }
  require(units <= unread_.size());
  std::copy_n(unread_.data(), units, first);
  unread_ = unread_.subspan(units);
}

template <class Unit>
bool PackedArchive<Unit>::bytes(void* value, std::size_t size) {
  if (kInBytes<Unit>) values(value, size);
  return kInBytes<Unit>;
}

template <class Unit>
void PackedArchive<Unit>::number(Key /*key*/, double& value) {
  values(&value, sizeof value);
}

template <class Unit>
std::uint32_t PackedArchive<Unit>::small(std::uint32_t value, std::size_t limit) {
  if (!kInBytes<Unit>) return Archive::small(value, limit);
  std::uint32_t result = 0;
  // Seven bits to a byte, whose last bit says that more follow.
  for (unsigned shift = 0;; shift += 7, value >>= 7) {
    std::uint8_t byte = (value & 0x7F) | (value > 0x7F ? 0x80 : 0);
    // A forest has millions of these, so they bypass `values`.
    if (reads()) {
      require(!unread_.empty());
      byte = unread_.front();
      unread_ = unread_.subspan(1);
    } else {
      written_->push_back(byte);
    }
    require(shift < 32);
    result |= std::uint32_t(byte & 0x7F) << shift;
    if (byte < 0x80) break;
  }
  require(result < limit);
  return result;
}

template <class Unit>
bool PackedArchive<Unit>::has(Key /*key*/, bool present) {
  return small(present, 2) == 1;
}

template <class Unit>
void PackedArchive<Unit>::flag(Key key, bool& value) {
  const bool held = has(key, value);
  if (reads()) value = held;
}

template <class Unit>
void PackedArchive<Unit>::choice(Key /*key*/, std::size_t& index, Names names) {
  index = small(index, names.size());
}

// A packed part holds only numbers.
template <class Unit>
void PackedArchive<Unit>::labels(Key /*key*/, Labels& /*value*/) {
  throw std::exception();
}

template <class Unit>
void PackedArchive<Unit>::text(Key /*key*/, std::string& /*value*/) {
  throw std::exception();
}

template <class Unit>
std::size_t PackedArchive<Unit>::beginArray(Key key, Element element, std::size_t width,
                                            std::size_t length) {
  if (!kInBytes<Unit> && element != Element::kFloat64) throw std::exception();
  // A damaged length must not be allocated.
  count(key, length, unread_.size());
  require(length <= unread_.size() / (width / sizeof(Unit)));
  return length;
}

template <class Unit>
std::size_t PackedArchive<Unit>::beginList(Key key, std::size_t length) {
  // An entry takes at least a double, or the four bytes of a length.
  return beginArray(key, Element::kFloat64, kInBytes<Unit> ? 4 : 8, length);
}

template class PackedArchive<std::uint8_t>;
template class PackedArchive<double>;

}  // namespace coverset
