#include "coverset/risk/repeats.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "coverset/base/order.h"

namespace coverset {
namespace {

// The counts of this many kinds of row share a factor by chance about once in a million.
constexpr std::size_t kLeastKinds = 20;
constexpr std::size_t kLeastFlaggedKinds = 5;

}  // namespace

bool anyRepeats(Values keys) {
  constexpr std::size_t kProbes = 16;
  for (std::size_t row = 0; row < keys.size(); row += keys.size() / kProbes + 1) {
    if (std::ranges::count(keys, keys[row]) > 1) return true;
  }
  return false;
}

Repeats findRepeats(Values keys, ConstFlags flags) {
  const std::vector<std::int32_t> order = ascendingOrder(keys);
  // Each row's number among the equal rows that have its flag.
  std::vector<std::int32_t> turns(keys.size());
  std::array<std::int32_t, 2> counts{};
  std::int32_t factor = 0;
  std::size_t kinds = 0;
  std::size_t repeated = 0;
  std::size_t alwaysFlagged = 0;
  std::size_t mixed = 0;
  for (std::size_t at = 0; at < order.size(); ++at) {
    turns[order[at]] = counts[!flags.empty() && flags[order[at]] != 0 ? 1 : 0]++;
    if (at + 1 < order.size() && keys[order[at + 1]] == keys[order[at]]) continue;
    factor = std::gcd(factor, std::gcd(counts[0], counts[1]));
    ++kinds;
    repeated += counts[0] + counts[1] > 1 ? 1 : 0;
    alwaysFlagged += counts[0] == 0 && counts[1] > 1 ? 1 : 0;
    mixed += counts[0] > 0 && counts[1] > 0 ? 1 : 0;
    counts = {};
  }

  Repeats found;
  if (kinds >= kLeastKinds) found.factor = factor;
  found.suspected = repeated >= kLeastKinds && 3 * repeated >= kinds &&
                    alwaysFlagged >= kLeastFlaggedKinds + 4 * mixed;
  for (std::size_t row = 0; row < keys.size(); ++row) {
    if (turns[row] % found.factor == 0) found.kept.push_back(static_cast<std::int32_t>(row));
  }
  return found;
}

}  // namespace coverset
