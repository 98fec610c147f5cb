// How a save spells what JSON lacks, and its checksum. For json_save.cpp alone: it is not
// installed.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "coverset/base/archive.h"

namespace coverset::saves {

using Json = nlohmann::json;

// Infinities, NaN and -0 are tagged, and whole numbers have no decimal point.
Json encodeNumber(double value);
std::optional<double> decodeNumber(const Json& value);

// Arrays are little-endian base64.
Json encodeArray(Element element, std::string_view bytes);
std::optional<std::string> decodeArray(const Json& value, Element element);

// FNV-1a over the values as JavaScript spells them, with keys in order. Empty if nested too deeply.
std::optional<std::uint32_t> checksum(const Json& kind, const Json& state);

}  // namespace coverset::saves
