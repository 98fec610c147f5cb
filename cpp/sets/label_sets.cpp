#include "coverset/sets/label_sets.h"

#include <algorithm>

#include "coverset/base/error.h"

namespace coverset {

std::vector<std::int32_t> LabelSets::evenStarts(std::size_t rows, std::size_t columns) {
  const double candidates = static_cast<double>(rows) * columns;
  if (candidates > 2e9)
    refuseAs("too-large", "the sets", "must have at most 2e9 values", candidates);
  std::vector<std::int32_t> starts(rows + 1);
  for (std::size_t row = 0; row <= rows; ++row) starts[row] = row * columns;
  return starts;
}

LabelSets::LabelSets(Indices starts, ConstFlags bits, Values keys) : firsts_(1) {
  std::vector<std::pair<double, std::int32_t>> ofRow;
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    ofRow.clear();
    for (std::int32_t at = starts[row]; at < starts[row + 1]; ++at) {
      if ((bits[at / 8] >> (at % 8) & 1) == 0) continue;
      ofRow.emplace_back(-keys[members_.size() + ofRow.size()], at - starts[row]);
    }
    std::ranges::sort(ofRow);
    for (const auto& [key, member] : ofRow) members_.push_back(member);
    firsts_.push_back(members_.size());
  }
}

Indices LabelSets::at(std::size_t row) const {
  if (row >= size()) refuse("row", "must be below the number of sets", row);
  return Indices(members_).subspan(firsts_[row], firsts_[row + 1] - firsts_[row]);
}

bool LabelSets::contains(std::size_t row, std::int32_t member) const {
  return std::ranges::count(at(row), member) > 0;
}

}  // namespace coverset
