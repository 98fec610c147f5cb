// Sets of classes or of candidates, one for each row. A member is its place in its row.
#pragma once

#include <vector>

#include "coverset/base/simd/members.h"
#include "coverset/base/views.h"

namespace coverset {

class LabelSets {
 public:
  // Row i has the candidates [starts[i], starts[i + 1]). `write(bits, keys)` writes them as
  // simd::MemberWriter does, with keys of type Key, and returns the number of members.
  template <class Key, class Write>
  static LabelSets written(std::vector<std::int32_t> starts, Write write) {
    std::vector<std::uint8_t> bits((starts.back() + 7) / 8);
    std::vector<Key> keys(starts.back() + simd::kSpareKeys);
    const std::size_t members = write(Flags(bits), std::span<Key>(keys));
    return {starts, bits, std::vector<double>(keys.begin(), keys.begin() + members)};
  }

  // The starts of rows that all have as many candidates.
  static std::vector<std::int32_t> evenStarts(std::size_t rows, std::size_t columns);

  [[nodiscard]] std::size_t size() const { return firsts_.size() - 1; }
  // The members of a row, the most likely first.
  [[nodiscard]] Indices at(std::size_t row) const;
  [[nodiscard]] bool contains(std::size_t row, std::int32_t member) const;

 private:
  LabelSets(Indices starts, ConstFlags bits, Values keys);

  std::vector<std::int32_t> members_;
  std::vector<std::size_t> firsts_;
};

}  // namespace coverset
