// Scores and sets for rows of class probabilities. T is float or double. Pass the rows through
// requireProbabilities or softmaxRows first.
#pragma once

#include "coverset/base/views.h"
#include "coverset/classification/class_score.h"

namespace coverset {

// The score of each row's label.
template <class T>
void labelScores(const ClassScore& score, Matrix<const T> probabilities, Indices labels,
                 Output scores);

// The score of every class, as a set judges it: see TopClass.
template <class T>
void classScores(const ClassScore& score, Matrix<const T> probabilities, Matrix<double> scores);

struct SetRule {
  // Put the most likely class in a set that would be empty.
  bool nonEmpty = false;
  // Calibration saw these numbers in another precision or form. Thresholds then widen by the
  // rounding between the two, or a tie such as 0.7 against 0.7f would fall outside the set.
  bool allowForRounding = false;
};

// Writes the sets as simd::MemberWriter does, with probabilities as keys, and returns the number
// of members. `thresholds` has one row or a row for each, and one column or a column a class.
template <class T>
std::size_t classSets(const ClassScore& score, Matrix<const T> probabilities,
                      Matrix<const double> thresholds, SetRule rule, Flags bits, std::span<T> keys);

// Lowers each score by what SetRule::allowForRounding adds to a threshold, for p-values.
void discountRounding(const ClassScore& score, Output scores);

}  // namespace coverset
