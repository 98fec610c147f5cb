// An adaptive binary arithmetic coder. Like an Archive, one call serves both directions: it takes
// the value to write, and returns the value that was written or read.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "coverset/base/archive.h"

namespace coverset {

class BitCoder {
 public:
  // What has been learnt of one kind of number. Start from zeros, in both directions.
  using Habits = std::array<std::int16_t, 128>;

  // Takes its bytes from the archive, or gives them to it in `finish`.
  explicit BitCoder(Archive& archive);

  [[nodiscard]] bool reads() const { return archive_.reads(); }
  void require(bool intact) const { archive_.require(intact); }

  // `lean` is how much likelier than a half a 1 has been.
  bool bit(bool value, std::int16_t& lean);
  // A number below `limit`, which is at least 1.
  std::uint32_t below(std::uint32_t value, std::uint32_t limit, Habits& habits);
  // A number below 2^63. Small ones are cheap.
  std::uint64_t count(std::uint64_t value, Habits& habits);
  // A number less than 2^63 from the guess, modulo 2^64. Near ones are cheap.
  std::uint64_t near(std::uint64_t value, std::uint64_t guess, Habits& habits);
  // Exact doubles. Those that are in order and have few significant bits are cheap.
  void numbers(std::vector<double>& values, std::size_t most);

  void finish();

 private:
  void shift();

  Archive& archive_;
  std::vector<std::uint8_t> bytes_;
  std::size_t taken_ = 0;
  // The code lies from low_ to high_.
  std::uint32_t low_ = 0;
  std::uint32_t high_ = ~0U;
  std::uint32_t code_ = 0;
  std::array<Habits, 4> ofNumbers_{};
};

}  // namespace coverset
