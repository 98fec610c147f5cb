#pragma once

#include "base/expose.h"
#include "coverset/base/class_rows.h"

namespace coverset::embind {

using FloatBlock = Address<EitherPrecision>;

// The block is scratch, so logits may be turned into probabilities where they are.
inline ClassRows classRows(FloatBlock rows, bool logits) {
  const auto of = [&]<class T>(Address<T> wire) {
    const Matrix<T> values = Parameter<Matrix<T>>::from(wire);
    return (logits ? ClassRows::logits(values) : ClassRows::probabilities(values)).overwritable();
  };
  const bool single = rows.block->element == Element::kFloat32;
  return single ? of(Address<float>{rows.block}) : of(Address<double>{rows.block});
}

}  // namespace coverset::embind
