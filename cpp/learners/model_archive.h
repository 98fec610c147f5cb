#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <type_traits>
#include <vector>

#include "coverset/learners/table.h"

namespace coverset {

struct DamagedModel : std::exception {};

// Saves a model to little-endian bytes, or loads it. A model lists its fields once, in
// `void archive(ModelArchive&)`, and checks there whatever its predictions index by.
class ModelArchive {
 public:
  // For saving.
  ModelArchive() = default;
  // For loading.
  explicit ModelArchive(std::span<const std::uint8_t> bytes) : loading_(true), unread_(bytes) {}

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (field(fields), ...);
  }

  // Transfers a number below `limit` in as few bytes as it needs, seven bits to a byte.
  std::uint32_t small(std::uint32_t value, std::size_t limit);

  // Throws DamagedModel unless `condition` holds.
  static void check(bool condition);

  bool finished() const { return unread_.empty(); }
  std::vector<std::uint8_t>& saved() { return saved_; }

 private:
  void transfer(void* data, std::size_t bytes);
  // Transfers the length of a list whose items take at least `itemBytes` each.
  std::size_t length(std::size_t current, std::size_t itemBytes);

  template <typename T>
  void field(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      static_assert(!std::is_same_v<T, bool>, "not every byte is a bool");
      transfer(&value, sizeof value);
    } else {
      value.archive(*this);
    }
  }

  template <typename T>
  void field(std::vector<T>& items) {
    if constexpr (std::is_arithmetic_v<T>) {
      items.resize(length(items.size(), sizeof(T)));
      transfer(items.data(), items.size() * sizeof(T));
    } else {
      const std::size_t count = length(items.size(), sizeof(std::uint32_t));
      if (loading_) items = std::vector<T>(count);
      for (T& item : items) field(item);
    }
  }

  bool loading_ = false;
  std::span<const std::uint8_t> unread_;
  std::vector<std::uint8_t> saved_;
};

}  // namespace coverset
