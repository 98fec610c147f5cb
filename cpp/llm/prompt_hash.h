// A gate travels to browsers, and a prompt may be long or private, so only its hash goes along.
#pragma once

#include <cstdint>
#include <string_view>

namespace coverset {

// FNV-1a over the UTF-16 form of this UTF-8 text, as bindings/js/llm/prompt-hash.ts has it. Saves
// hold these numbers, so they can never change.
std::uint32_t hashPrompt(std::string_view prompt);

}  // namespace coverset
