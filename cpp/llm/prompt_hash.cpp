#include "coverset/llm/prompt_hash.h"

#include <algorithm>
#include <bit>

namespace coverset {

std::uint32_t hashPrompt(std::string_view prompt) {
  std::uint32_t hash = 0x861cc72fU;
  const auto add = [&](std::uint32_t unit) { hash = (hash ^ unit) * 0x01000193U; };
  for (std::size_t at = 0; at < prompt.size();) {
    const auto lead = static_cast<std::uint8_t>(prompt[at++]);
    const int length = std::countl_one(lead);
    std::uint32_t point = lead & (0x7FU >> std::min(length, 7));
    for (int i = 1; i < length && at < prompt.size(); ++i) {
      point = point << 6 | (prompt[at++] & 0x3F);
    }
    if (point >= 0x10000) add(0xD7C0 + (point >> 10));
    add(point >= 0x10000 ? 0xDC00 + (point & 0x3FF) : point);
  }
  return hash;
}

}  // namespace coverset
