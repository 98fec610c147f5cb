#include "coverset/llm/gate_copies.h"

#include <algorithm>
#include <numeric>

#include "coverset/base/array.h"
#include "coverset/base/order.h"
#include "coverset/base/random.h"

namespace coverset {
namespace {

// The counts of this many kinds of example share a factor by chance about once in a million. Groups
// make no kinds, as they are often given equal sizes on purpose.
constexpr std::size_t kLeastKinds = 20;
constexpr std::size_t kLeastWrongKinds = 5;

// Wherever copies are found, half of the rows repeat, so a few rows can spare the sort.
bool anyRepeats(Values confidences) {
  constexpr std::size_t kProbes = 16;
  for (std::size_t row = 0; row < confidences.size(); row += confidences.size() / kProbes + 1) {
    if (std::ranges::count(confidences, confidences[row]) > 1) return true;
  }
  return false;
}

}  // namespace

GateCopies findCopies(const GateRows& examples, Indices groups, Indices rows) {
  Array<double> keys(anyRepeats(examples.confidences) ? rows.size() : 0);
  std::array<std::uint64_t, kLeastKinds> seen{};
  auto* unseen = seen.data();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::int32_t row = rows[i];
    const std::array own{examples.confidences[row], examples.standing(row).rival};
    const std::uint64_t kind = hashValues(examples.signals.row(row), hashValues(own));
    if (unseen <= &seen.back() && std::count(seen.data(), unseen, kind) == 0) *unseen++ = kind;
    keys[i] = uniformFromBits(mixBits(kind + (groups.empty() ? 0 : groups[row])));
  }
  if (unseen <= &seen.back()) return {.kept = {rows.begin(), rows.end()}};
  const std::vector<std::int32_t> order = ascendingOrder(keys);

  // Each row's number among the equal rows that are as right or wrong as it is.
  Array<std::int32_t> turns(rows.size());
  std::array<std::int32_t, 2> counts{};
  std::int32_t factor = 0;
  std::size_t kinds = 0;
  std::size_t repeated = 0;
  std::size_t alwaysWrong = 0;
  std::size_t mixed = 0;
  for (std::size_t at = 0; at < order.size(); ++at) {
    const bool wrong = !examples.wrong.empty() && examples.wrong[rows[order[at]]] != 0;
    turns[order[at]] = counts[wrong ? 1 : 0]++;
    if (at + 1 < order.size() && keys[order[at + 1]] == keys[order[at]]) continue;
    factor = std::gcd(factor, std::gcd(counts[0], counts[1]));
    ++kinds;
    repeated += counts[0] + counts[1] > 1 ? 1 : 0;
    alwaysWrong += counts[0] == 0 && counts[1] > 1 ? 1 : 0;
    mixed += counts[0] > 0 && counts[1] > 0 ? 1 : 0;
    counts = {};
  }

  GateCopies copies;
  copies.factor = factor;
  copies.suspected = repeated >= kLeastKinds && 3 * repeated >= kinds &&
                     alwaysWrong >= kLeastWrongKinds + 4 * mixed;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (turns[i] % copies.factor == 0) copies.kept.push_back(rows[i]);
  }
  return copies;
}

}  // namespace coverset
