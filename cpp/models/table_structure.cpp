#include "coverset/models/table_structure.h"

#include <cmath>
#include <numeric>

#include "coverset/calibration/clusters.h"
#include "coverset/models/additive_fit.h"
#include "coverset/models/copies.h"

namespace coverset {
namespace {

// Measurements would have repeated this often, and so never do with a chance of 1 in 3,000.
constexpr double kExpectedRepeats = 8;
// With fewer subjects, no split leaves enough to train on and to calibrate at alpha 0.1.
constexpr std::size_t kLeastSubjects = 12;
constexpr std::size_t kLeastCategories = 5;
// Fewer numbers than this are too far apart to tell a name from a quantity.
constexpr std::size_t kLeastNumberedSubjects = 20;
constexpr std::size_t kLeastUnprovenNumbers = 50;
constexpr std::size_t kMostRowsOfUnprovenNumber = 20;
// Each key may cost a model, and each comparison of two columns a pass over the rows.
constexpr std::size_t kMostColumnKeys = 2;
constexpr std::size_t kMostComparedColumns = 32;

bool isDate(const Examples& examples, std::size_t column) {
  return std::ranges::count(examples.dates, std::int32_t(column)) > 0;
}

// Whether rows that share a code of `inner` always share one of `outer`.
bool liesWithin(Indices inner, Indices outer) {
  RowIndices owners(inner.size(), -1);
  for (std::size_t row = 0; row < inner.size(); ++row) {
    if (owners[inner[row]] >= 0 && owners[inner[row]] != outer[row]) return false;
    owners[inner[row]] = outer[row];
  }
  return true;
}

bool isCounter(const Examples& examples, const ColumnProfile& column, const ColumnProfile& rows) {
  // A copied row may keep its number.
  if (column.distinct < 5 || !liesWithin(column.clusters, rows.clusters)) return false;
  if (column.repeated > 0 && column.distinct + column.missing < rows.distinct) return false;
  // When all features repeat along with it, it may as well be a quantity that they depend on.
  const bool copied = column.repeated > 0;
  if (copied && (examples.y.empty() || column.agreement(examples.y, true).same > 0)) return false;
  if (column.monotone && !examples.yIsClass && !examples.y.empty() && isMonotone(examples.y))
    return true;
  if (column.couldBeTime()) return false;
  return double(column.distinct) * column.density() / 2 >= kExpectedRepeats ||
         (column.monotone && column.leastGap == 1 && column.density() == 1);
}

// Looks for the columns that name subjects.
class SubjectSearch {
 public:
  explicit SubjectSearch(const Examples& examples) : examples_(examples) {}

  // Takes the profile's clusters if the column is a key.
  std::optional<RowKey> asKey(ColumnProfile& profile, std::size_t column) {
    const std::size_t rows = profile.order.size();
    const std::size_t distinct = profile.distinct;
    const bool category = examples_.categories[column] > 0;
    // A fraction names no subject, and gives one away only if most rows share theirs.
    if (profile.repeated * (profile.whole ? 10 : 2) < rows) return {};
    if (distinct < (category ? kLeastCategories : kLeastNumberedSubjects)) return {};
    const bool numbered = !category && profile.whole && !isDate(examples_, column);
    // Sorting by a quantity also puts its equal values together.
    const bool inBlocks = profile.changes < distinct + (rows - distinct) / 10 &&
                          (category || !profile.monotone || (numbered && profile.density() > 0.5));
    const bool shown =
        inBlocks || fixesAnotherColumn(profile, column) || (!category && hasOwnEffects(profile));
    const bool names = category || (numbered && !targetFollows(profile));
    // Subjects are numbered without gaps, where a measurement thins out toward its ends.
    const bool possible = category ? distinct >= kLeastSubjects
                                   : names && profile.density() >= 0.95 && distinct >= kLeastUnprovenNumbers &&
                                         rows <= kMostRowsOfUnprovenNumber * distinct;
    if (!shown && !possible) return {};
    return RowKey{.column = std::int32_t(column),
                  .clusters = std::move(profile.clusters),
                  .count = distinct + profile.missing,
                  .evident = shown && distinct >= kLeastSubjects,
                  .closed = shown && profile.repeated == rows,
                  .names = RowIndices(names ? 1 : 0, std::int32_t(column))};
  }

 private:
  // As a patient fixes an age. A column that is merely derived from this one follows it smoothly.
  bool fixesAnotherColumn(const ColumnProfile& profile, std::size_t column) const {
    const Table& raw = examples_.raw;
    for (std::size_t j = 0; j < std::min(raw.columns, kMostComparedColumns); ++j) {
      if (j == column) continue;
      const Agreement other = profile.agreement(raw.column(j), examples_.categories[j] > 0);
      if (other.same < 0.02 * other.unrelated && other.adjacent > 0.6 * other.unrelated)
        return true;
    }
    return false;
  }

  // Whether rows with one value agree on the target, beyond chance, where neighbouring values
  // don't.
  bool hasOwnEffects(const ColumnProfile& profile) {
    if (examples_.y.empty()) return false;
    if (unexplained_.empty() && !examples_.yIsClass)
      unexplained_ = additiveResiduals(examples_.raw, examples_.categories, examples_.y);
    const Agreement y =
        profile.agreement(examples_.yIsClass ? examples_.y : unexplained_, examples_.yIsClass);
    const double pairs = double(profile.order.size() - profile.distinct);
    const double noise = std::sqrt(1 / pairs + 1 / double(profile.distinct));
    return y.adjacent > 0.6 * y.unrelated &&
           y.same < std::min(y.adjacent, y.unrelated) * std::min(0.85, 1 - 3 * noise);
  }

  // A number that the target follows smoothly, such as a day's, still tells of a new subject.
  bool targetFollows(const ColumnProfile& profile) const {
    if (examples_.y.empty()) return false;
    const Agreement y = profile.agreement(examples_.y, examples_.yIsClass);
    return y.adjacent < std::min(0.9, 1 - 2 / std::sqrt(double(profile.distinct))) * y.unrelated;
  }

  const Examples& examples_;
  Column unexplained_;
};

// Keeps the likeliest subjects. Columns that divide the rows alike become one key.
void keepBest(std::vector<RowKey>& kept, RowKey key) {
  const auto rank = [](const RowKey& k) {
    return std::tuple(k.evident, !k.names.empty(), k.count);
  };
  const auto twin = std::ranges::find_if(kept, [&](const RowKey& other) {
    return other.count == key.count && liesWithin(key.clusters, other.clusters);
  });
  if (twin != kept.end()) {
    if (rank(key) > rank(*twin)) std::swap(key, *twin);
    twin->names.insert(twin->names.end(), key.names.begin(), key.names.end());
    return;
  }
  kept.insert(std::ranges::find_if(kept, [&](const RowKey& k) { return rank(k) < rank(key); }),
              std::move(key));
  if (kept.size() > kMostColumnKeys) kept.pop_back();
}

// How likely a column is to be the time of each row: 0 if it is not.
int timeRank(const Examples& examples, const ColumnProfile& profile, std::size_t column) {
  if (examples.categories[column] > 0 || profile.distinct < 3) return 0;
  if (isDate(examples, column)) return profile.monotone ? 4 : 3;
  if (profile.couldBeTime() && profile.whole && (profile.monotone || profile.repeated == 0))
    return 2;
  return profile.monotone && profile.distinct >= kLeastNumberedSubjects ? 1 : 0;
}

// The finest clusters that keep those of both whole.
RowIndices joined(Indices first, Indices second) {
  RowIndices parents(first.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto rootOf = [&](std::int32_t code) {
    while (parents[code] != code) code = parents[code] = parents[parents[code]];
    return code;
  };
  RowIndices owners(first.size(), -1);
  for (std::size_t row = 0; row < first.size(); ++row) {
    std::int32_t& owner = owners[second[row]];
    if (owner < 0) owner = first[row];
    parents[rootOf(first[row])] = rootOf(owner);
  }
  RowIndices rows(first.size());
  for (std::size_t row = 0; row < first.size(); ++row) {
    owners[row] = rootOf(first[row]);
    rows[row] = std::int32_t(row);
  }
  return clustersOfRows(owners, rows);
}

}  // namespace

double keyValue(Values row, std::int32_t column) {
  return column == RowKey::kWholeRow ? rowHash(row) : row[column];
}

RowIndices findCounters(const Examples& examples) {
  const Table& raw = examples.raw;
  RowIndices counters;
  std::optional<ColumnProfile> rows;
  for (std::size_t j = 0; j < raw.columns; ++j) {
    if (examples.categories[j] > 0 || isDate(examples, j)) continue;
    const Column column = raw.column(j);
    if (std::ranges::any_of(column, [](double value) { return value > std::floor(value); }))
      continue;
    if (!rows) rows = profileOfRows(raw);
    if (isCounter(examples, ColumnProfile(column), *rows)) counters.push_back(std::int32_t(j));
  }
  return counters;
}

TableStructure findStructure(const Examples& examples) {
  TableStructure structure;
  SubjectSearch search(examples);
  std::pair<int, double> bestTime{1, -kInfinity};
  for (std::size_t j = 0; j < examples.raw.columns; ++j) {
    const Column column = examples.raw.column(j);
    ColumnProfile profile(column);
    std::optional<RowKey> key = search.asKey(profile, j);
    const int rank = key && !key->names.empty() ? 0 : timeRank(examples, profile, j);
    // Of a birthday and the day of a visit, the later one is when the row was made.
    const std::pair time(rank, rank > 0 ? column[profile.order[profile.order.size() / 2]] : 0);
    if (examples.time.empty() && time > bestTime) {
      bestTime = time;
      structure.timeColumn = std::int32_t(j);
    }
    if (key) keepBest(structure.keys, std::move(*key));
  }
  if (structure.keys.size() == 2 && structure.keys[0].count > structure.keys[1].count)
    std::swap(structure.keys[0], structure.keys[1]);

  ColumnProfile rows = profileOfRows(examples.raw);
  structure.copies = examples.raw.rows - rows.distinct;
  const bool isOneKey = !structure.keys.empty() && structure.keys.back().count == rows.distinct;
  const bool copied =
      structure.copies > 0 && rows.distinct >= kLeastSubjects && repeatsAgree(rows, examples.y);
  // Where all rows are copied, every column repeats with them.
  if (copied && isOneKey && examples.categories[structure.keys.back().column] == 0)
    structure.keys.pop_back();
  if (copied) {
    structure.keys.push_back(
        {RowKey::kWholeRow, std::move(rows.clusters), rows.distinct, true, true, {}});
  }
  return structure;
}

RowIndices unitsOf(const Examples& examples, const TableStructure& structure) {
  const std::size_t rows = examples.raw.rows;
  RowIndices units(examples.clusters.begin(), examples.clusters.end());
  for (const RowKey& key : structure.keys) {
    // A few large blocks are more often regions or shops that new rows come from too.
    const bool subject = examples.clusters.empty() && key.count >= 2 * kLeastSubjects;
    if (!key.evident || !(subject || key.column == RowKey::kWholeRow)) continue;
    RowIndices both = units.empty() ? key.clusters : joined(units, key.clusters);
    // Keys that cross, as customers and products do, would join the whole table.
    if (units.empty() || 4 * clusterCount(rows, both) >= clusterCount(rows, units))
      units = std::move(both);
  }
  return units;
}

RowIndices namesWithin(const TableStructure& structure, Indices clusters) {
  RowIndices names;
  for (const RowKey& key : structure.keys) {
    if (liesWithin(key.clusters, clusters))
      names.insert(names.end(), key.names.begin(), key.names.end());
  }
  return names;
}

}  // namespace coverset
