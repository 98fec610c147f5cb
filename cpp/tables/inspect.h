// What a plan would find in a table, for callers who split or weigh its rows themselves.
#pragma once

#include "coverset/tables/examples.h"

namespace coverset {

struct TableFindings {
  // The column that orders the rows in time, or -1.
  std::int32_t timeColumn = -1;
  // How many rows repeat an earlier row's features.
  std::size_t copies = 0;
  // The columns that name a subject with several rows.
  RowIndices identifiers;
  // The clusters that any split must keep whole. Empty if rows stand alone.
  RowIndices units;
  // The columns that say nothing of a new unit.
  RowIndices names;
};

// Counters must have been blanked.
TableFindings inspectTable(const Examples& examples);

}  // namespace coverset
