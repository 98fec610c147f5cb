// Zeroed arrays that are all freed together. The solver of basis.h has some twenty, and giving each
// an owner of its own would add a tenth to the code that every app ships for it.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

namespace coverset {

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { clear(); }

  template <class T>
    requires std::is_trivially_destructible_v<T>
  T* take(std::size_t count) {
    return static_cast<T*>(takeBytes(count * sizeof(T)));
  }

  void clear() {
    while (last_ != nullptr) ::operator delete(std::exchange(last_, last_->before));
  }

 private:
  struct alignas(double) Header {
    Header* before;
  };

  [[gnu::noinline]] void* takeBytes(std::size_t bytes) {
    last_ = new (::operator new(sizeof(Header) + bytes)) Header{last_};
    return std::memset(static_cast<void*>(last_ + 1), 0, bytes);
  }

  Header* last_ = nullptr;
};

}  // namespace coverset
