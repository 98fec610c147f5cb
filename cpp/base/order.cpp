#include "coverset/base/order.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <memory>

#include "coverset/base/array.h"
#include "coverset/base/random.h"
#include "coverset/base/simd/mass.h"
#include "coverset/base/simd/scan.h"

namespace coverset {
namespace {

// Quickselect. Its partitions have no branch to mispredict, unlike those of std::nth_element.
[[gnu::noinline, gnu::flatten]] double quickselect(Values open, std::size_t k) {
  const std::size_t room = open.size() + simd::kLanes<double>;
  const auto sides = std::make_unique_for_overwrite<double[]>(2 * room);
  for (Random random(k); open.size() > 1;) {
    const auto any = [&] { return simd::splat(open[random.below(open.size())]); };
    const simd::F64x2 a = any();
    const simd::F64x2 b = any();
    const double pivot = simd::max(simd::min(a, b), simd::min(simd::max(a, b), any()))[0];
    const auto parts = simd::partition(open, pivot, sides.get(), sides.get() + room);
    const std::size_t atMost = open.size() - parts.larger.size();
    if (k <= parts.smaller.size()) {
      open = parts.smaller;
    } else if (k > atMost) {
      k -= atMost;
      open = parts.larger;
    } else {
      return pivot;
    }
  }
  return open.empty() ? kInfinity : open[0];
}

// Two values from a random sample that very likely have the k-th smallest between them
// (Floyd and Rivest 1975).
Range bracket(Values values, std::size_t k, int attempt) {
  const double n = values.size();
  std::vector<double> sample(static_cast<std::size_t>(4 * std::sqrt(n)));
  Random random(k + attempt);
  for (double& value : sample) value = values[random.below(values.size())];
  const double size = sample.size();
  const double share = k / n;
  const double margin = 3 * std::sqrt(size * share * (1 - share)) + 2;
  const double low = size * share - margin;
  const double high = size * share + margin + 1;
  return {low < 1 ? -kInfinity : quickselect(sample, static_cast<std::size_t>(low)),
          high > size ? kInfinity : quickselect(sample, static_cast<std::size_t>(high))};
}

// Orders as the value does, with -0 and 0 alike.
std::uint64_t sortKey(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value + 0.0);
  return static_cast<std::uint64_t>(bits ^ ((bits >> 63) | INT64_MIN));
}

constexpr std::size_t kShort = 24;

double keyOf(double value) { return value; }
double keyOf(const Keyed& item) { return item.key; }

// A stable radix sort from the top digit down, which leaves runs of up to kShort unsorted. Each
// level spreads the items over the range of keys that it was given, so clustered values need few
// levels. `from` is overwritten.
template <class Item>
void spread(Item* from, std::span<Item> to) {
  const std::span<const Item> items(from, to.size());
  std::uint64_t low = UINT64_MAX;
  std::uint64_t high = 0;
  Range seen{kInfinity, -kInfinity};
  for (const Item& item : items) {
    const double key = keyOf(item);
    if (key >= seen.min && key <= seen.max) continue;
    seen = {std::min(seen.min, key), std::max(seen.max, key)};
    low = std::min(low, sortKey(key));
    high = std::max(high, sortKey(key));
  }
  if (items.size() <= kShort || low == high) {
    std::ranges::copy(items, to.begin());
    return;
  }
  const std::uint64_t range = high - low;
  const int digits = std::min<int>(std::bit_width(items.size()), 13);
  const int shift = std::max(static_cast<int>(std::bit_width(range)) - digits, 0);
  const auto bucketOf = [&](const Item& item) {
    return static_cast<std::size_t>((sortKey(keyOf(item)) - low) >> shift);
  };
  std::vector<std::uint32_t> next((range >> shift) + 1);
  for (const Item& item : items) ++next[bucketOf(item)];
  std::uint32_t start = 0;
  std::uint32_t longest = 0;
  for (std::uint32_t& count : next) {
    longest = std::max(longest, count);
    start += std::exchange(count, start);
  }
  for (const Item item : items) to[next[bucketOf(item)]++] = item;
  if (longest <= kShort) return;
  start = 0;
  for (const std::uint32_t end : next) {
    if (const auto bucket = to.subspan(start, end - start); bucket.size() > kShort) {
      std::ranges::copy(bucket, from);
      spread(from, bucket);
    }
    start = end;
  }
}

template <class Item>
void insertionSort(std::span<Item> items) {
  for (std::size_t i = 1; i < items.size(); ++i) {
    const Item item = items[i];
    std::size_t at = i;
    for (; at > 0 && keyOf(item) < keyOf(items[at - 1]); --at) items[at] = items[at - 1];
    items[at] = item;
  }
}

}  // namespace

double kthSmallest(Values values, std::size_t k) {
  // Quickselect takes twice the memory, so a bracket that misses is drawn again.
  for (int attempt = 0; attempt < 3 && values.size() >= 2000; ++attempt) {
    Array<double> kept(values.size());
    const Range range = bracket(values, k, attempt);
    const auto [below, count] = simd::keepWithin(values, range, kept.data());
    if (k <= below || k > below + count) continue;
    // Ties at its ends can be most of the values, so only those between them go on.
    std::size_t before = below;
    std::size_t between = 0;
    for (const double value : Values(kept).first(count)) {
      before += static_cast<std::size_t>(value == range.min);
      kept[between] = value;
      between += static_cast<std::size_t>(value > range.min) & (value < range.max);
    }
    if (k <= before) return range.min;
    return k > before + between ? range.max : kthSmallest({kept.data(), between}, k - before);
  }
  return quickselect(values, k);
}

void sortValues(Output values) {
  if (values.size() > kShort) spread(Array<double>(Values(values)).data(), values);
  insertionSort(values);
}

void sortByKey(std::span<Keyed> items, Keyed* sorted) {
  const std::span to(sorted, items.size());
  spread(items.data(), to);
  insertionSort(to);
}

std::vector<std::int32_t> ascendingOrder(Values values) {
  const std::size_t size = values.size();
  Array<Keyed> room(2 * size);
  for (std::size_t i = 0; i < size; ++i) room[i] = {values[i], static_cast<double>(i)};
  sortByKey({room.data(), size}, room.data() + size);
  std::vector<std::int32_t> order(size);
  for (std::size_t i = 0; i < size; ++i) order[i] = static_cast<std::int32_t>(room[size + i].value);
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
