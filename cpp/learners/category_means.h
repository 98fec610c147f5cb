// A column of many categories as a few numbers: what the rows of each category say of the target.
#pragma once

#include "coverset/learners/table.h"

namespace coverset {

// What a model is to learn. Rows of one cluster must not vouch for each other.
struct Supervision {
  Values y;
  // 0 if `y` is a number, and otherwise `y` holds whole numbers below this.
  std::size_t classes = 0;
  Indices clusters = {};
  // A column whose values past those of training count as its last, or -1.
  std::int32_t frozenColumn = -1;
};

// The targets to take means of, each with mean 0 and variance 1. A number gives itself, and
// what the numeric columns leave of it. Classes give one each, or a few random halves of them if
// they are many.
std::vector<Column> encodingTargets(const Table& raw, Indices categories,
                                    const Supervision& supervision);

// Each category's mean target, shrunk toward 0 by as much as the variation within categories asks
// for. A code outside [0, count) has no category.
Column categoryMeans(Values codes, std::size_t count, Values target);

// For each row, its category's mean among the other folds. A mean that held the row's own target
// would look far more telling in training than it is for a new row.
Column crossFittedMeans(Values codes, std::size_t count, Values target, Indices clusters);

}  // namespace coverset
