#include "coverset/base/order.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <memory>

#include "coverset/base/random.h"
#include "coverset/base/simd/scan.h"

namespace coverset {
namespace {

double selectInPlace(Output values, std::size_t k) {
  std::nth_element(values.data(), values.data() + (k - 1), values.data() + values.size());
  return values[k - 1];
}

// Two values from a random sample that very likely have the k-th smallest between them
// (Floyd and Rivest 1975).
Range bracket(Values values, std::size_t k) {
  const double n = values.size();
  std::vector<double> sample(static_cast<std::size_t>(4 * std::sqrt(n)));
  Random random(k);
  for (double& value : sample) value = values[random.below(values.size())];
  const double size = sample.size();
  const double share = k / n;
  const double margin = 3 * std::sqrt(size * share * (1 - share)) + 2;
  const double low = size * share - margin;
  const double high = size * share + margin + 1;
  return {low < 1 ? -kInfinity : selectInPlace(sample, static_cast<std::size_t>(low)),
          high > size ? kInfinity : selectInPlace(sample, static_cast<std::size_t>(high))};
}

// Orders as the value does, with -0 and 0 alike.
std::uint64_t sortKey(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value + 0.0);
  return static_cast<std::uint64_t>(bits ^ ((bits >> 63) | INT64_MIN));
}

constexpr std::size_t kShort = 24;

// A stable radix sort from the top digit down. Each level spreads the items over the range of
// keys that it was given, so clustered values need few levels. An insertion pass finishes.
template <class Item, class KeyOf>
void spread(std::span<Item> items, Item* spare, KeyOf keyOf) {
  std::uint64_t low = UINT64_MAX;
  std::uint64_t high = 0;
  for (const Item& item : items) {
    low = std::min(low, keyOf(item));
    high = std::max(high, keyOf(item));
  }
  if (low == high) return;
  const int digits = std::min<int>(std::bit_width(items.size()), 13);
  const int shift = std::max(static_cast<int>(std::bit_width(high - low)) - digits, 0);
  const auto bucketOf = [&](const Item& item) {
    return static_cast<std::size_t>((keyOf(item) - low) >> shift);
  };
  std::vector<std::uint32_t> next(((high - low) >> shift) + 2);
  for (const Item& item : items) ++next[bucketOf(item) + 1];
  for (std::size_t bucket = 1; bucket < next.size(); ++bucket) next[bucket] += next[bucket - 1];
  for (const Item& item : items) spare[next[bucketOf(item)]++] = item;
  std::copy_n(spare, items.size(), items.begin());
  std::size_t start = 0;
  for (const std::size_t end : next) {
    if (end - start > kShort) spread(items.subspan(start, end - start), spare, keyOf);
    start = end;
  }
}

template <class Item, class ValueOf>
void sortBy(std::span<Item> items, ValueOf valueOf) {
  if (items.size() > kShort) {
    const auto spare = std::make_unique_for_overwrite<Item[]>(items.size());
    spread(items, spare.get(), [&](const Item& item) { return sortKey(valueOf(item)); });
  }
  for (std::size_t i = 1; i < items.size(); ++i) {
    const Item item = items[i];
    std::size_t at = i;
    for (; at > 0 && valueOf(item) < valueOf(items[at - 1]); --at) items[at] = items[at - 1];
    items[at] = item;
  }
}

}  // namespace

double kthSmallest(Values values, std::size_t k) {
  const auto kept = std::make_unique_for_overwrite<double[]>(values.size());
  if (values.size() >= 400) {
    const Range range = bracket(values, k);
    const auto [below, count] = simd::keepWithin(values, range, kept.get());
    if (below < k && k <= below + count) {
      if (range.min == range.max) return range.min;
      // Ties can keep the bracket from narrowing, and the recursion must end.
      if (count < values.size() / 2) return kthSmallest({kept.get(), count}, k - below);
      return selectInPlace({kept.get(), count}, k - below);
    }
  }
  std::ranges::copy(values, kept.get());
  return selectInPlace({kept.get(), values.size()}, k);
}

void sortValues(Output values) {
  sortBy(values, [](double value) { return value; });
}

std::vector<std::int32_t> ascendingOrder(Values values) {
  struct Entry {
    double value;
    std::int32_t index;
  };
  std::vector<Entry> entries(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    entries[i] = {values[i], static_cast<std::int32_t>(i)};
  }
  sortBy(std::span(entries), [](const Entry& entry) { return entry.value; });
  std::vector<std::int32_t> order(values.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = entries[i].index;
  return order;
}

void countBelow(Values sorted, Values probes, Output counts) {
  // Searches advance side by side, so that their cache misses overlap.
  constexpr std::size_t kTogether = 32;
  std::size_t done = 0;
  for (; !sorted.empty() && done + kTogether <= probes.size(); done += kTogether) {
    std::array<std::uint32_t, kTogether> first{};
    const double* probe = &probes[done];
    for (std::size_t left = sorted.size(); left > 1; left -= left / 2) {
      const std::uint32_t half = left / 2;
      const double* middles = sorted.data() + half - 1;
      for (std::size_t i = 0; i < kTogether; ++i) {
        first[i] += half & -static_cast<std::uint32_t>(middles[first[i]] < probe[i]);
      }
    }
    for (std::size_t i = 0; i < kTogether; ++i) {
      counts[done + i] = first[i] + (sorted[first[i]] < probe[i]);
    }
  }
  for (; done < probes.size(); ++done) counts[done] = countBelow(sorted, probes[done]);
}

}  // namespace coverset
