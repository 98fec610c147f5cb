#include "coverset/tables/copies.h"

#include <cmath>
#include <numeric>

#include "coverset/base/random.h"

namespace coverset {
namespace {

// The counts of fewer distinct rows might share a factor by chance.
constexpr std::int32_t kLeastRowsForFactor = 12;
constexpr double kDistinctTargets = 0.9;

std::ptrdiff_t repeatedAmong(Indices counts) {
  return std::ranges::count_if(counts, [](std::int32_t count) { return count > 1; });
}

// A value that is common by nature, such as no rain, makes a few rows far commoner than the rest.
bool isSpreadEvenly(Indices counts) {
  const double rows = std::accumulate(counts.begin(), counts.end(), 0.0);
  return std::ranges::max(counts) <= 10 * rows / double(counts.size());
}

// Rows that repeat by nature split their number among the targets that they disagree on. Copies of
// rows that merely share their features are as many as copies of any other.
bool disagreeAsCopies(const ColumnProfile& features, const ColumnProfile& twins, Indices counts) {
  Column rows(features.distinct);
  for (const std::int32_t cell : features.clusters) ++rows[cell];
  // Rows and distinct rows: of the cells that agree, then of those that do not.
  double totals[2][2] = {};
  for (std::size_t row = 0; row < twins.clusters.size(); ++row) {
    const double count = counts[twins.clusters[row]];
    double* total = totals[count < rows[features.clusters[row]] ? 1 : 0];
    total[0] += 1;
    total[1] += 1 / count;
  }
  const double agreeing = totals[0][0] / totals[0][1];
  const double disagreeing = totals[1][0] / totals[1][1];
  return std::min(totals[0][1], totals[1][1]) >= 2 * kLeastRowsForFactor && disagreeing >= 1.5 &&
         std::abs(disagreeing / agreeing - 1) <= 0.25;
}

}  // namespace

double rowHash(Values row) { return uniformFromBits(hashValues(row)); }

ColumnProfile profileOfRows(const Table& raw) {
  Column hashes(raw.rows);
  for (std::size_t i = 0; i < raw.rows; ++i) hashes[i] = rowHash(raw.row(i));
  return ColumnProfile(hashes);
}

bool repeatsAgree(const ColumnProfile& rows, Values y) {
  RowIndices counts(rows.distinct);
  for (const std::int32_t cell : rows.clusters) ++counts[cell];
  std::vector<std::uint8_t> disagrees(rows.distinct);
  for (std::size_t at = 1; at < rows.order.size(); ++at) {
    const std::int32_t row = rows.order[at];
    const std::int32_t before = rows.order[at - 1];
    if (rows.clusters[row] != rows.clusters[before]) continue;
    if (!y.empty() && y[row] != y[before]) disagrees[rows.clusters[row]] = 1;
  }
  // Common and rare rows side by side are nature's way, unless they hardly ever disagree.
  const int agreeingForEach = isSpreadEvenly(counts) ? 3 : 20;
  return agreeingForEach * std::ranges::count(disagrees, 1) <= repeatedAmong(counts);
}

RowIndices rowsWithoutCopies(const Table& raw, Values y, bool yIsClass, Values time) {
  const ColumnProfile features = profileOfRows(raw);
  if (features.repeated == 0 || y.empty()) return {};
  Table whole(raw.rows, 3);
  for (std::size_t i = 0; i < raw.rows; ++i) {
    whole.at(i, 0) = features.clusters[i];
    whole.at(i, 1) = y[i];
    whole.at(i, 2) = time.empty() ? 0 : time[i];
  }
  const ColumnProfile twins = profileOfRows(whole);
  if (twins.repeated == 0 || twins.distinct == features.distinct) return {};

  RowIndices counts(twins.distinct);
  for (const std::int32_t twin : twins.clusters) ++counts[twin];
  // Oversampling multiplies each class by a factor of its own.
  const ColumnProfile targets(y);
  const auto classOf = [&](std::size_t row) { return yIsClass ? targets.clusters[row] : 0; };
  RowIndices factors(targets.distinct);
  RowIndices kinds(targets.distinct);
  RowIndices seen(twins.distinct);
  for (std::size_t row = 0; row < raw.rows; ++row) {
    if (seen[twins.clusters[row]]++ > 0) continue;
    factors[classOf(row)] = std::gcd(factors[classOf(row)], counts[twins.clusters[row]]);
    ++kinds[classOf(row)];
  }
  const bool targetsDiffer =
      !yIsClass && double(targets.distinct) >= kDistinctTargets * double(twins.distinct);
  const bool allAreCopies =
      isSpreadEvenly(counts) && repeatedAmong(counts) >= kLeastRowsForFactor &&
      (targetsDiffer || (repeatsAgree(features, y) && disagreeAsCopies(features, twins, counts)));
  RowIndices kept;
  for (std::size_t row = 0; row < raw.rows; ++row) {
    const std::int32_t twin = twins.clusters[row];
    const std::int32_t own = kinds[classOf(row)] < kLeastRowsForFactor ? 1 : factors[classOf(row)];
    if (--seen[twin] % (allAreCopies ? counts[twin] : own) == 0) kept.push_back(std::int32_t(row));
  }
  return kept.size() < raw.rows ? kept : RowIndices();
}

}  // namespace coverset
