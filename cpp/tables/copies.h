// Tells rows that were copied, by a join or by oversampling, from rows that repeat by nature.
#pragma once

#include "coverset/tables/column_profile.h"

namespace coverset {

// Equal for equal rows, in (0, 1).
double rowHash(Values row);

// Of the features of whole rows.
ColumnProfile profileOfRows(const Table& raw);

// Copies agree on the target, where rows that repeat by nature mostly do not.
bool repeatsAgree(const ColumnProfile& rows, Values y);

// Where features repeat by nature, a new row may equal a training row without being its copy, so
// copies can't be told by their features and have to go. Gives the rows to keep, or nothing if all
// are. It takes out what chance can't explain: counts that all share a factor, repeats of a
// target that is otherwise never the same twice, and repeats that take no notice of the target.
// `time` may be empty.
RowIndices rowsWithoutCopies(const Table& raw, Values y, bool yIsClass, Values time);

}  // namespace coverset
