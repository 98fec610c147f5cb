#include "coverset/tables/table_structure.h"

#include <cmath>
#include <numeric>
#include <tuple>

#include "coverset/calibration/clusters.h"
#include "coverset/tables/copies.h"

namespace coverset {
namespace {

// Each key may cost a model.
constexpr std::size_t kMostColumnKeys = 2;
// A column that the table is merely sorted by needs this many values to stand for time.
constexpr std::size_t kLeastSteps = 20;

// Keeps the likeliest subjects. Columns that divide the rows alike become one key.
void keepBest(std::vector<RowKey>& kept, RowKey key) {
  const auto rank = [](const RowKey& k) { return std::tuple(!k.names.empty(), k.effect); };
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

// Of two columns, the greater is likelier to be when each row was made. All 0 if it cannot be.
using TimeRank = std::tuple<int, double, double, bool, double>;

// Of a visit's date and a birthday, drift follows the first closely. Failing that, it is the later.
TimeRank rankAsTime(const Examples& examples, Unexplained& unexplained,
                    const ColumnProfile& profile, Values column, std::size_t j) {
  if (examples.categories[j] > 0 || profile.distinct < 3) return {};
  const bool inOrder =
      profile.monotone || (profile.whole && profile.repeated == 0 && profile.density() > 0.5);
  const int kind = examples.isDate(j)                                              ? 3
                   : profile.couldBeDates() || (profile.couldBeYears() && inOrder) ? 2
                   : inOrder && profile.distinct >= kLeastSteps                    ? 1
                                                                                   : 0;
  if (kind == 0) return {};
  const auto drift = [&](Values y) {
    if (y.empty()) return 0.0;
    const Agreement gaps = profile.agreement(y, examples.yIsClass);
    const double beyondChance =
        1 - gaps.adjacent / gaps.unrelated - 3 / std::sqrt(double(profile.distinct));
    return beyondChance > 0 ? beyondChance : 0;
  };
  return TimeRank(kind, drift(unexplained.byAll()), drift(examples.y), profile.monotone,
                  column[profile.order[profile.order.size() / 2]]);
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
  for (std::size_t row = 0; row < first.size(); ++row) owners[row] = rootOf(first[row]);
  return inOrderOfAppearance(owners);
}

}  // namespace

double keyValue(Values row, std::int32_t column) {
  return column == RowKey::kWholeRow ? rowHash(row) : row[column];
}

TableStructure findStructure(const Examples& examples) {
  TableStructure structure;
  Unexplained unexplained(examples);
  TimeRank bestTime;
  for (std::size_t j = 0; j < examples.raw.columns; ++j) {
    const Column column = examples.raw.column(j);
    if (examples.categories[j] == 0 && !examples.isDate(j) && isPlainMeasurement(column)) continue;
    ColumnProfile profile(column);
    const auto time = rankAsTime(examples, unexplained, profile, column, j);
    std::optional<RowKey> key = asKey(examples, unexplained, profile, j);
    if (examples.time.empty() && time > bestTime && (!key || key->names.empty())) {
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
        {RowKey::kWholeRow, std::move(rows.clusters), rows.distinct, true, true});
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
    // A few rows that happen to be equal are no reason to merge the caller's clusters.
    if (!examples.clusters.empty() && 4 * structure.copies < rows) continue;
    RowIndices both = units.empty() ? key.clusters : joined(units, key.clusters);
    // Keys that cross, as customers and products do, would join the whole table.
    if (units.empty() ||
        clusterCount(rows, both) >= std::max(clusterCount(rows, units) / 4, 2 * kLeastSubjects))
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
