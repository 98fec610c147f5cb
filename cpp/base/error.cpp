#include "coverset/base/error.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "coverset/base/simd/scan.h"

namespace coverset {
namespace {

constexpr double kLargest = std::numeric_limits<double>::max();

void require(const char* field, const char* rule, Values values, Range range) {
  const std::size_t row = simd::firstOutside(values, range.min, range.max);
  if (row < values.size()) refuse(field, rule, values[row], row);
}

// JavaScript words its own messages, and printing a double would add a tenth to a small bundle.
void describe([[maybe_unused]] InputError& error) {
#ifndef COVERSET_NO_MESSAGES
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(15);
  text << error.field;
  if (error.row >= 0) text << ", row " << error.row;
  if (error.column >= 0) text << ", column " << error.column;
  text << ": " << error.rule;
  if (error.value) text << ", got " << *error.value;
  text.str().copy(error.message.data(), error.message.size() - 1);
#endif
}

}  // namespace

void refuseAs(const char* code, const char* field, const char* rule, std::optional<double> value,
              std::ptrdiff_t row, std::ptrdiff_t column) {
  InputError error;
  error.code = code;
  error.field = field;
  error.rule = rule;
  error.value = value;
  error.row = row;
  error.column = column;
  describe(error);
  throw InputError(error);
}

void refuse(const char* field, const char* rule, double value, std::ptrdiff_t row,
            std::ptrdiff_t column) {
  refuseAs("invalid-input", field, rule, value, row, column);
}

void refuseOption(const char* field, const char* rule, double value) {
  refuseAs("invalid-option", field, rule, value);
}

void requireLength(const char* field, std::size_t length, std::size_t rows) {
  if (length != rows) refuseAs("shape-mismatch", field, "must have a length that matches", length);
}

void requireSameUse(const char* field, bool given, bool calibratedWith) {
  if (given == calibratedWith) return;
  refuseAs(
      "invalid-input", field,
      given ? "is given, but calibration did not have it" : "is missing, but calibration had it");
}

void requireRange(Range range) {
  if (!(range.min < range.max)) refuseOption("range", "max must be above min", range.max);
}

void requireFinite(const char* field, Values values) {
  if (simd::allFinite(values)) return;
  require(field, "must be a finite number", values, {-kLargest, kLargest});
}

void requireFinite(const char* field, Matrix<const double> values) {
  if (simd::allFinite(values.flat())) return;
  const std::size_t at = simd::firstOutside(values.flat(), -kLargest, kLargest);
  refuse(field, "must be a finite number", values.data[at], at / values.columns,
         at % values.columns);
}

void requirePositive(const char* field, Values values) {
  const auto least = simd::fold(values, kInfinity, [](auto a, auto b) { return simd::min(a, b); });
  if (least[0] > 0 && least[1] > 0 && simd::allFinite(values)) return;
  require(field, "must be a finite number above 0", values,
          {std::numeric_limits<double>::denorm_min(), kLargest});
}

void requireNumbers(const char* field, Values values) {
  if (std::isnan(simd::sum(values))) require(field, "must be a number", values, {});
}

void requireWithin(const char* field, Values values, Range range) {
  requireFinite(field, values);
  if (range.min > -kInfinity || range.max < kInfinity) {
    require(field, "must lie inside the range option", values, range);
  }
}

void requireIndices(const char* field, Indices indices, std::size_t count) {
  std::uint32_t largest = 0;
  for (const std::int32_t index : indices) {
    largest = std::max(largest, static_cast<std::uint32_t>(index));
  }
  for (std::size_t row = 0; largest >= count && row < indices.size(); ++row) {
    if (static_cast<std::uint32_t>(indices[row]) >= count) {
      refuse(field, "must be an index below the number of choices", indices[row], row);
    }
  }
}

}  // namespace coverset
