// Picks rows out of an array.
#pragma once

#include "coverset/base/array.h"
#include "coverset/base/views.h"

namespace coverset {

// Writes these rows, in this order, of an array with `columns` values a row.
template <class T>
void pickRowsInto(std::span<const T> values, Indices rows, std::size_t columns, T* next) {
  for (const std::size_t row : rows) {
    for (std::size_t column = 0; column < columns; ++column) {
      *next++ = values[row * columns + column];
    }
  }
}

// The same, as a new array.
template <class T>
Array<T> pickRows(std::span<const T> values, Indices rows, std::size_t columns = 1) {
  Array<T> picked(rows.size() * columns);
  pickRowsInto(values, rows, columns, picked.data());
  return picked;
}

}  // namespace coverset
