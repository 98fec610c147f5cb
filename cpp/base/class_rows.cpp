#include "coverset/base/class_rows.h"

#include "coverset/base/probabilities.h"

namespace coverset {

template <class T>
Array<T> ClassRows::copied() const {
  Array<T> copy(rows_ * columns_);
  if (single_) {
    std::copy_n(static_cast<const float*>(data_), copy.size(), copy.data());
  } else {
    std::copy_n(static_cast<const double*>(data_), copy.size(), copy.data());
  }
  return copy;
}

template <class T>
Matrix<const T> ClassRows::asProbabilities(Array<T>& room) const {
  const bool inPlace = single_ == std::is_same_v<T, float> && (!logits_ || overwritable_);
  if (!inPlace) room = copied<T>();
  const Matrix<T> values{inPlace ? static_cast<T*>(const_cast<void*>(data_)) : room.data(), rows_,
                         columns_};
  if (rows_ == 0) return values;
  if (logits_) {
    softmaxRows(values);
  } else {
    requireProbabilities<T>(values);
  }
  return values;
}

template Array<double> ClassRows::copied() const;
template Matrix<const float> ClassRows::asProbabilities(Array<float>&) const;
template Matrix<const double> ClassRows::asProbabilities(Array<double>&) const;

}  // namespace coverset
