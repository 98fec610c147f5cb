#include "coverset/base/probabilities.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/simd/exp.h"
#include "coverset/base/simd/row_sums.h"

namespace coverset {

template <class T>
void requireProbabilities(Matrix<const T> probabilities) {
  // Room for rounding: in one value, and in a row kept to half precision or two decimals.
  constexpr T kLargestValue = 1.000001;
  constexpr T kLargestSum = 1.05;
  if (simd::rowsAreProbabilities(probabilities.flat(), probabilities.columns, kLargestSum)) return;
  for (std::size_t i = 0; i < probabilities.rows; ++i) {
    const auto row = probabilities.row(i);
    const std::size_t column = simd::firstOutside<T>(row, 0, kLargestValue);
    if (column < row.size()) {
      refuse("probabilities",
             "must be between 0 and 1 (pass raw model output as logits, and divide percentages by "
             "100)",
             row[column], i, column);
    }
    if (const T total = simd::sum(row); total > kLargestSum) {
      refuse("probabilities",
             "must sum to at most 1 (pass logits as logits, divide percentages by 100, and use "
             "risk control for multi-label output)",
             total, i);
    }
  }
}

template <class T>
void softmaxRows(Matrix<T> logits) {
  using Limits = std::numeric_limits<T>;
  const std::size_t at = simd::firstOutside<T>(logits.flat(), -Limits::infinity(), Limits::max());
  if (at < logits.flat().size()) {
    refuse("logits", "must be a finite number or -Infinity", logits.data[at], at / logits.columns,
           at % logits.columns);
  }
  for (std::size_t i = 0; i < logits.rows; ++i) {
    const auto row = logits.row(i);
    const T top = std::max(simd::largest<T>(row), Limits::lowest());
    const T share = 1 / std::max<T>(simd::exponentiate<T>(row, top, row), 1);
    for (T& weight : row) weight *= share;
  }
}

void widenHalves(std::span<const std::uint8_t> bytes, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    const std::uint32_t half = bytes[2 * i] | (bytes[2 * i + 1] << 8U);
    const std::uint32_t magnitude = (half & 0x7fffU) << 13;
    // The multiplication moves the exponent to its new bias, subnormals included.
    const float value = (half & 0x7c00U) == 0x7c00U ? std::bit_cast<float>(magnitude | 0x7f800000U)
                                                    : std::bit_cast<float>(magnitude) * 0x1p112F;
    out[i] = (half & 0x8000U) != 0 ? -value : value;
  }
}

template void requireProbabilities(Matrix<const float>);
template void requireProbabilities(Matrix<const double>);
template void softmaxRows(Matrix<float>);
template void softmaxRows(Matrix<double>);

void secondOfTwo(Values values, bool logits, Matrix<double> out) {
  if (logits) requireNumbers("logits", values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = values[i];
    if (!logits && !(value >= 0 && value <= 1))
      refuse("probabilities", "must be between 0 and 1 (or pass them as logits)", value, i);
    // Only the gap between two logits counts, and this way neither is +Infinity.
    out.row(i)[0] = logits ? std::min(-value, 0.0) : 1 - value;
    out.row(i)[1] = logits ? std::min(value, 0.0) : value;
  }
}

void withRemainder(Matrix<const double> probabilities, Matrix<double> out) {
  for (std::size_t i = 0; i < probabilities.rows; ++i) {
    double total = 0;
    for (std::size_t k = 0; k < probabilities.columns; ++k)
      total += out.row(i)[k] = probabilities.row(i)[k];
    out.row(i).back() = std::max(1 - total, 0.0);
  }
}

}  // namespace coverset
