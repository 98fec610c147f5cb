// The argument types of the library: views of memory that the caller owns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

namespace coverset {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
// Of any matrix: classes, tokens, bins or features.
inline constexpr std::size_t kMostColumns = 2'000'000;

using Values = std::span<const double>;
using Output = std::span<double>;
using Indices = std::span<const std::int32_t>;
using Flags = std::span<std::uint8_t>;
using ConstFlags = std::span<const std::uint8_t>;

// Whether an optional array was passed. One that has no rows but points somewhere counts as passed.
template <class T>
bool given(std::span<T> values) {
  return values.data() != nullptr;
}

// A row-major matrix.
template <class T>
struct Matrix {
  T* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;

  [[nodiscard]] std::span<T> row(std::size_t i) const { return {data + i * columns, columns}; }
  [[nodiscard]] std::span<T> flat() const { return {data, rows * columns}; }

  operator Matrix<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, rows, columns};
  }
};

// One value for each row, or a single value that every row shares.
class PerRow {
 public:
  PerRow(Values values) : data_(values.data()), stride_(values.size() == 1 ? 0 : 1) {}
  PerRow(const double& value) : data_(&value), stride_(0) {}

  double operator[](std::size_t row) const { return data_[row * stride_]; }
  [[nodiscard]] bool shared() const { return stride_ == 0; }

 private:
  const double* data_;
  std::size_t stride_;
};

// The values that an outcome can take, ends included.
struct Range {
  double min = -kInfinity;
  double max = kInfinity;
};

// A scale for a forecast that has no spread, when only its size is known.
inline double fallbackScale(double value) {
  const double tenth = (value < 0 ? -value : value) / 10;
  return tenth > 0 ? tenth : 1;
}

}  // namespace coverset
