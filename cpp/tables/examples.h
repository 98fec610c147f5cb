#pragma once

#include "coverset/learners/table.h"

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

  // Refuses arrays whose lengths differ from the table's, and values out of range.
  void check() const;

  bool isDate(std::size_t column) const {
    return std::ranges::count(dates, std::int32_t(column)) > 0;
  }
};

}  // namespace coverset
