// Rows of class probabilities. T is float or double.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// Refuses a value outside [0, 1] or a row that sums well above 1. A row may sum to less.
template <class T>
void requireProbabilities(Matrix<const T> probabilities);

// Turns each row of logits into probabilities, in place. -infinity is a valid logit, and a row of
// nothing else becomes zeros.
template <class T>
void softmaxRows(Matrix<T> logits);

// Decodes IEEE half-precision bits.
void widenHalves(std::span<const std::uint8_t> bytes, std::span<float> out);

// Two columns from the probability, or the logit, of the second of two classes.
void secondOfTwo(Values values, bool logits, Matrix<double> out);

// The rows with one more column: what each lacks of 1.
void withRemainder(Matrix<const double> probabilities, Matrix<double> out);

}  // namespace coverset
