// The names of groups and classes. Methods work on codes, which are places in a list of labels.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "coverset/base/views.h"

namespace coverset {

// Two labels are the same if they are spelt the same, so 7 is "7".
using Label = std::variant<std::int64_t, std::string, bool>;

// A code for each row. It is a type of its own, so that a label is never taken for a code.
class Codes {
 public:
  Codes() = default;
  explicit Codes(Indices viewed) : view_(viewed) {}
  static Codes owning(std::vector<std::int32_t> codes);

  [[nodiscard]] Indices view() const { return view_; }

 private:
  std::shared_ptr<const void> owner_;
  Indices view_;
};

// A list of distinct labels.
class Labels {
 public:
  // The whole numbers from 0 to count - 1.
  explicit Labels(std::size_t count = 0) : count_(count) {}
  // Refuses a label that is repeated.
  static Labels named(std::vector<Label> names);

  [[nodiscard]] std::size_t size() const { return count_; }
  Label operator[](std::size_t code) const;

  // The code of each row's label. A label that is not in the list gets size().
  [[nodiscard]] Codes find(std::span<const Label> ofRows) const;

 private:
  struct Names;
  friend struct Groups;

  std::size_t count_;
  std::shared_ptr<const Names> names_;
};

// The group of each row.
struct Groups {
  // Numbers the labels in the order that they first appear.
  static Groups of(std::span<const Label> ofRows);

  Codes codes = {};
  Labels labels{};
};

}  // namespace coverset
