// Looks for the columns that name a subject with several rows, or give one away.
#pragma once

#include <optional>

#include "coverset/tables/column_profile.h"
#include "coverset/tables/examples.h"

namespace coverset {

// With fewer subjects, no split leaves enough to train on and to calibrate at alpha 0.1.
inline constexpr std::size_t kLeastSubjects = 12;

// Rows that share a value: of one column, or of all features at once.
struct RowKey {
  static constexpr std::int32_t kWholeRow = -1;

  std::int32_t column = kWholeRow;
  // A code for each row. A row whose value is missing has a code of its own.
  RowIndices clusters;
  std::size_t count = 0;
  // Whether the table itself shows that such rows belong together. Otherwise they only might.
  bool evident = false;
  // Whether a new value must be a new subject. Otherwise it may be a rare value of an ordinary
  // column, which should not cost a row its finite set.
  bool closed = false;
  // How much nearer to each other the targets of such rows are than others, from 0 to 1.
  double effect = 1;
  // The columns that do nothing but name the subject, which a model for new subjects goes without.
  RowIndices names = {};
};

// The target, less what the numeric columns roughly explain. Classes stay as they are.
class Unexplained {
 public:
  explicit Unexplained(const Examples& examples) : examples_(examples) {}

  Values byAll();
  Column without(std::size_t column) const;

 private:
  const Examples& examples_;
  Column byAll_;
};

// Takes the profile's clusters if the column is a key.
std::optional<RowKey> asKey(const Examples& examples, Unexplained& unexplained,
                            ColumnProfile& profile, std::size_t column);

}  // namespace coverset
