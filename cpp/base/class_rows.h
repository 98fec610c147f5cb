// A model's output for each class, in any of the forms that it comes in.
#pragma once

#include "coverset/base/array.h"
#include "coverset/base/views.h"

namespace coverset {

// A row for each example and a column for each class, in either precision.
class ClassRows {
 public:
  template <class T>
  static ClassRows probabilities(Matrix<T> values) {
    return {values, false};
  }
  template <class T>
  static ClassRows logits(Matrix<T> values) {
    return {values, true};
  }

  // Says that the caller has no more use for the values, so that logits need not be copied.
  [[nodiscard]] ClassRows overwritable() const {
    ClassRows rows = *this;
    rows.overwritable_ = true;
    return rows;
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] bool single() const { return single_; }
  [[nodiscard]] bool areLogits() const { return logits_; }

  // The rows as checked probabilities of type T, which may be kept in `room`.
  template <class T>
  Matrix<const T> asProbabilities(Array<T>& room) const;
  // The numbers as they were given.
  template <class T>
  [[nodiscard]] Array<T> copied() const;

 private:
  template <class T>
  ClassRows(Matrix<T> values, bool logits)
      : data_(values.data),
        rows_(values.rows),
        columns_(values.columns),
        single_(sizeof(T) == sizeof(float)),
        logits_(logits) {
    static_assert(std::is_same_v<const T, const float> || std::is_same_v<const T, const double>);
  }

  const void* data_;
  std::size_t rows_;
  std::size_t columns_;
  bool single_;
  bool logits_;
  bool overwritable_ = false;
};

}  // namespace coverset
