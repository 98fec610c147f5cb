#include "coverset/llm/gate_copies.h"

#include <algorithm>

#include "coverset/base/array.h"
#include "coverset/base/random.h"

namespace coverset {

GateCopies findCopies(const GateRows& examples, Indices groups, Indices rows) {
  Array<double> keys(anyRepeats(examples.confidences) ? rows.size() : 0);
  Array<std::uint8_t> wrong(keys.size());
  // Groups make no kinds of example, as they are often given equal sizes on purpose.
  constexpr std::size_t kLeastKinds = 20;
  std::array<std::uint64_t, kLeastKinds> seen{};
  auto* unseen = seen.data();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::int32_t row = rows[i];
    const std::array own{examples.confidences[row], examples.standing(row).rival};
    const std::uint64_t kind = hashValues(examples.signals.row(row), hashValues(own));
    if (unseen <= &seen.back() && std::count(seen.data(), unseen, kind) == 0) *unseen++ = kind;
    keys[i] = uniformFromBits(mixBits(kind + (groups.empty() ? 0 : groups[row])));
    wrong[i] = examples.wrong.empty() ? 0 : examples.wrong[row];
  }
  if (unseen <= &seen.back()) return {.kept = {rows.begin(), rows.end()}};
  GateCopies copies = findRepeats(keys, wrong);
  for (std::int32_t& kept : copies.kept) kept = rows[kept];
  return copies;
}

}  // namespace coverset
