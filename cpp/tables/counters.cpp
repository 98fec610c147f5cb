#include "coverset/tables/counters.h"

#include <cmath>
#include <optional>

#include "coverset/base/pick.h"
#include "coverset/tables/copies.h"

namespace coverset {
namespace {

// Measurements would have repeated this often, and so never do with a chance of 1 in 3,000.
constexpr double kExpectedRepeats = 8;
// Fewer rows may be in order by chance.
constexpr std::size_t kLeastSortedRows = 20;

// Classes are sorted if each comes in one block.
bool isSorted(Values y, bool asClasses) {
  if (y.size() < kLeastSortedRows) return false;
  const ColumnProfile profile(y);
  return profile.distinct > 1 &&
         (asClasses ? profile.changes < profile.distinct : profile.monotone);
}

// Whether the target takes large steps where the column does, as it would on a quantity.
bool stepsTogether(Values column, Values y) {
  // Of the target, and of pairs: where the column's step is below its mean, and where above.
  double sums[2][2] = {};
  const double meanStep = (column.back() - column.front()) / double(column.size() - 1);
  for (std::size_t i = 1; i < column.size(); ++i) {
    double* sum = sums[column[i] - column[i - 1] > meanStep ? 1 : 0];
    sum[0] += std::abs(y[i] / 2 - y[i - 1] / 2);
    sum[1] += 1;
  }
  return sums[1][0] / sums[1][1] > 3 * sums[0][0] / sums[0][1];
}

// Several sorted files, one after the other, each numbered on its own.
bool restartsWithEachSort(Values column, const Examples& examples) {
  std::size_t first = 0;
  for (std::size_t at = 1; at <= column.size(); ++at) {
    if (at < column.size() && column[at] == column[at - 1] + 1) continue;
    if (!isSorted(examples.y.subspan(first, at - first), examples.yIsClass)) return false;
    first = at;
  }
  return true;
}

bool isCounter(const Examples& examples, Values values, const ColumnProfile& rows) {
  const Values y = examples.y;
  if (!y.empty() && restartsWithEachSort(values, examples)) return true;
  const ColumnProfile column(values);
  // A copied row may keep its number, but then it also keeps its target.
  if (column.distinct < 5 || !liesWithin(column.clusters, rows.clusters)) return false;
  if (column.repeated > 0 && (y.empty() || column.agreement(y, true).same > 0)) return false;
  if (!y.empty()) {
    const Array<double> inOrder = pickRows<double>(y, column.order);
    if (isSorted(inOrder, examples.yIsClass))
      return examples.yIsClass ? column.monotone || column.density() > 0.5
                               : !stepsTogether(pickRows<double>(values, column.order), inOrder);
  }
  if (column.couldBeYears() || column.couldBeDates()) return false;
  const bool neverRepeats = double(column.distinct) * column.density() / 2 >= kExpectedRepeats;
  if (column.monotone && column.leastGap == 1) return neverRepeats || column.density() == 1;
  // A sweep or a rank is spaced like a counter, but the target follows it.
  return neverRepeats && !column.isFollowedBy(y);
}

}  // namespace

RowIndices findCounters(const Examples& examples) {
  examples.check();
  const Table& raw = examples.raw;
  RowIndices counters;
  std::optional<ColumnProfile> rows;
  for (std::size_t j = 0; j < raw.columns; ++j) {
    if (examples.categories[j] > 0 || examples.isDate(j)) continue;
    const Column column = raw.column(j);
    if (std::ranges::any_of(column, [](double value) { return value > std::floor(value); }))
      continue;
    if (!rows) rows = profileOfRows(raw);
    if (isCounter(examples, column, *rows)) counters.push_back(std::int32_t(j));
  }
  return counters;
}

}  // namespace coverset
