// An owned array whose values start unset. A vector would write every value twice.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <utility>

namespace coverset {

template <class T>
class Array {
 public:
  using value_type = T;

  Array() = default;
  explicit Array(std::size_t size)
      : data_(static_cast<T*>(::operator new(bytesFor(size)))), size_(size) {}
  explicit Array(std::span<const T> values) : Array(values.size()) {
    std::ranges::copy(values, data_);
  }
  Array(const Array& other) : Array(std::span<const T>(other)) {}
  Array(Array&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Array& operator=(Array other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Array() { ::operator delete(data_); }

  // Takes over memory from `operator new`.
  static Array adopt(T* data, std::size_t size) {
    Array array;
    array.data_ = data;
    array.size_ = size;
    return array;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] T* begin() { return data_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] T* end() { return data_ + size_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  T& operator[](std::size_t i) { return data_[i]; }
  const T& operator[](std::size_t i) const { return data_[i]; }

 private:
  static std::size_t bytesFor(std::size_t size) {
    if (size > static_cast<std::size_t>(-1) / sizeof(T)) throw std::bad_alloc();
    return size * sizeof(T);
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace coverset
