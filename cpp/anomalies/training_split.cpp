#include "coverset/anomalies/training_split.h"

#include <algorithm>
#include <vector>

#include "coverset/base/random.h"

namespace coverset {
namespace {

constexpr std::size_t kMostCopies = 30;

// For each row, the first row with its key.
std::vector<std::int32_t> firstCopies(Values keys) {
  std::vector<std::int32_t> slots(std::bit_ceil(2 * keys.size()), -1);
  std::vector<std::int32_t> first(keys.size());
  for (std::size_t row = 0; row < keys.size(); ++row) {
    auto slot =
        static_cast<std::size_t>(static_cast<std::uint64_t>(keys[row]) & (slots.size() - 1));
    while (slots[slot] >= 0 && keys[slots[slot]] != keys[row])
      slot = (slot + 1) & (slots.size() - 1);
    if (slots[slot] < 0) slots[slot] = row;
    first[row] = slots[slot];
  }
  return first;
}

}  // namespace

Holdout halveForTraining(Matrix<const double> rows, Indices clusters, std::uint64_t seed) {
  if (!clusters.empty()) {
    return holdOutClusters(rows.rows, clusters, (clusterCount(rows.rows, clusters) + 1) / 2, seed);
  }
  std::vector<std::int32_t> order = shuffledRows(rows.rows, seed);
  std::vector<double> keys(rows.rows);
  rowKeys(rows, keys);
  const auto end = order.begin() + splitForTraining(keys, order);
  return {{order.begin(), end}, {end, order.end()}};
}

void rowKeys(Matrix<const double> rows, Output keys) {
  for (std::size_t row = 0; row < rows.rows; ++row) keys[row] = hashValues(rows.row(row)) >> 11;
}

std::size_t splitForTraining(Values keys, std::span<std::int32_t> order) {
  enum Side : std::uint8_t { kUndecided, kTraining, kCalibration };
  const std::vector<std::int32_t> first = firstCopies(keys);
  std::vector<std::uint32_t> copies(keys.size());
  for (const std::int32_t row : first) ++copies[row];
  const std::size_t most = std::min(kMostCopies, keys.size() / 10);

  std::vector<Side> sides(keys.size());
  std::vector<std::int32_t> held;
  held.reserve(keys.size() - keys.size() / 2);
  std::size_t promised = 0;
  std::size_t training = 0;
  for (const std::int32_t row : order) {
    const bool together = copies[first[row]] <= most;
    Side& side = sides[together ? first[row] : row];
    if (side == kUndecided) {
      side = promised < keys.size() / 2 ? kTraining : kCalibration;
      promised += together ? copies[first[row]] : 1;
    }
    (side == kTraining ? order[training++] : held.emplace_back()) = row;
  }
  std::ranges::copy(held, order.begin() + training);
  return training;
}

}  // namespace coverset
