// Finds what keeps the rows of a table from being exchangeable with new ones: a column that only
// numbers them, subjects that own several of them, copies, and time.
#pragma once

#include <optional>

#include "coverset/models/table.h"

namespace coverset {

// A raw table, as FeatureEncoder takes it, with what is known of its rows and columns.
struct Examples {
  const Table& raw;
  Indices categories;
  // The target, or each row's class. It may be empty.
  Values y = {};
  bool yIsClass = false;
  // The columns that hold dates.
  Indices dates = {};
  // From the caller, if known.
  Indices clusters = {};
  Values time = {};
};

// Rows that share a value: of one column, or of all features at once.
struct RowKey {
  static constexpr std::int32_t kWholeRow = -1;

  std::int32_t column = kWholeRow;
  // A code for each row. A row whose value is missing has a code of its own.
  RowIndices clusters;
  std::size_t count = 0;
  // Whether the table itself shows that such rows belong together. Otherwise they only might.
  bool evident = false;
  // Whether a new value must be a new subject. Where some values occur once, it may be a rare
  // value of an ordinary column, which should not cost a row its finite set.
  bool closed = false;
  // The columns that do nothing but name the subject, which a model for new subjects goes without.
  RowIndices names;
};

struct TableStructure {
  // Coarsest first, so that any key of whole rows is last.
  std::vector<RowKey> keys;
  // The column that orders the rows in time, unless the caller gave the time.
  std::optional<std::int32_t> timeColumn;
  // How many rows repeat an earlier row's features.
  std::size_t copies = 0;
};

// The columns of whole numbers that were handed out to rows, where a measurement would have
// repeated by chance. 0, 1, 2, ... is one, also in another order or with gaps.
RowIndices findCounters(const Examples& examples);

// Counters must have been blanked.
TableStructure findStructure(const Examples& examples);

// The clusters that any split of the table must keep whole. Empty if rows stand alone.
RowIndices unitsOf(const Examples& examples, const TableStructure& structure);

// The columns that only name a subject which lies within one of these clusters.
RowIndices namesWithin(const TableStructure& structure, Indices clusters);

// The value that a key compares: the cell, or a hash of the row.
double keyValue(Values row, std::int32_t column);

}  // namespace coverset
