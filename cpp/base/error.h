// How the library refuses input. Lengths and shapes are the caller's to get right; values are
// checked here.
#pragma once

#include <cstddef>
#include <exception>

#include "coverset/base/views.h"

namespace coverset {

inline constexpr std::ptrdiff_t kNowhere = -1;

// Reads as "<field>, row <row>, column <column>: <rule>, got <value>". Texts are string literals.
struct InputError : std::exception {
  const char* field = "";
  const char* rule = "";
  double value = 0;
  std::ptrdiff_t row = kNowhere;
  std::ptrdiff_t column = kNowhere;

  [[nodiscard]] const char* what() const noexcept override { return rule; }
};

[[noreturn]] void refuse(const char* field, const char* rule, double value,
                         std::ptrdiff_t row = kNowhere, std::ptrdiff_t column = kNowhere);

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
