// Finds what keeps the rows of a table from being exchangeable with new ones: subjects that own
// several of them, copies, and time.
#pragma once

#include "coverset/tables/subjects.h"

namespace coverset {

struct TableStructure {
  // Coarsest first, so that any key of whole rows is last.
  std::vector<RowKey> keys;
  // The column that orders the rows in time, unless the caller gave the time.
  std::optional<std::int32_t> timeColumn;
  // How many rows repeat an earlier row's features.
  std::size_t copies = 0;
};

// Counters must have been blanked.
TableStructure findStructure(const Examples& examples);

// The clusters that any split of the table must keep whole. Empty if rows stand alone.
RowIndices unitsOf(const Examples& examples, const TableStructure& structure);

// The columns that only name a subject which lies within one of these clusters.
RowIndices namesWithin(const TableStructure& structure, Indices clusters);

// The value that a key compares: the cell, or a hash of the row.
double keyValue(Values row, std::int32_t column);

}  // namespace coverset
