// How the library refuses input. A method checks lengths and values. A kernel that it calls checks
// values, and trusts lengths.
#pragma once

#include <array>
#include <cstddef>
#include <exception>
#include <optional>

#include "coverset/base/views.h"

namespace coverset {

inline constexpr std::ptrdiff_t kNowhere = -1;

// Texts are string literals.
struct InputError : std::exception {
  // As CoversetError.code in JavaScript: "invalid-input", "invalid-option", "shape-mismatch",
  // "too-large", "corrupt-save" or "unsupported-version".
  const char* code = "";
  const char* field = "";
  const char* rule = "";
  std::optional<double> value;
  std::ptrdiff_t row = kNowhere;
  std::ptrdiff_t column = kNowhere;

  // "<field>, row <row>, column <column>: <rule>, got <value>".
  [[nodiscard]] const char* what() const noexcept override { return message.data(); }

  std::array<char, 256> message{};
};

[[noreturn]] void refuseAs(const char* code, const char* field, const char* rule,
                           std::optional<double> value = {}, std::ptrdiff_t row = kNowhere,
                           std::ptrdiff_t column = kNowhere);
[[noreturn]] void refuse(const char* field, const char* rule, double value,
                         std::ptrdiff_t row = kNowhere, std::ptrdiff_t column = kNowhere);
[[noreturn]] void refuseOption(const char* field, const char* rule, double value);

// Refuses an array that does not have a value for each row.
void requireLength(const char* field, std::size_t length, std::size_t rows);
// Refuses a field that calibration had and this call lacks, or the other way round.
void requireSameUse(const char* field, bool given, bool calibratedWith);
void requireRange(Range range);

void requireFinite(const char* field, Values values);
void requireFinite(const char* field, Matrix<const double> values);
void requirePositive(const char* field, Values values);
// Allows infinities.
void requireNumbers(const char* field, Values values);
// Finite, and inside the range.
void requireWithin(const char* field, Values values, Range range);
// In [0, count).
void requireIndices(const char* field, Indices indices, std::size_t count);

}  // namespace coverset
