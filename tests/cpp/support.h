// What the tests of every method share.
#pragma once

#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <string>
#include <vector>

#include "coverset/base/error.h"
#include "coverset/base/json_save.h"

namespace coverset::testing {

using Doubles = std::vector<double>;
using Ints = std::vector<std::int32_t>;

// 1, 2, ..., last.
inline Doubles upTo(std::size_t last) {
  Doubles values(last);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

// The message of the InputError that the call throws, or "" if it throws none.
template <class Call>
std::string refusal(Call call) {
  try {
    static_cast<void>(call());
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

template <class Method>
Method throughJson(const Method& method) {
  return restore<Method>(toJson(method));
}

// The saves of this kind that JavaScript made in a released format.
inline std::vector<nlohmann::json> releasedSaves(const std::string& kind, int version) {
  std::ifstream file(COVERSET_FIXTURES "/format-" + std::to_string(version) + ".json");
  std::vector<nlohmann::json> saves;
  for (const nlohmann::json& specimen : nlohmann::json::parse(file)) {
    if (specimen["saved"]["kind"] == kind) saves.push_back(specimen["saved"]);
  }
  return saves;
}

// Every released save opens, and one of today's format is written back with the same checksum.
template <class Method>
void expectToOpenReleasedSaves() {
  for (int version = 1; version <= kFormatVersion; ++version) {
    const auto saves = releasedSaves(Method::kKind, version);
    EXPECT_TRUE(version < kFormatVersion || !saves.empty());
    for (const nlohmann::json& saved : saves) {
      const auto written = nlohmann::json::parse(toJson(restore<Method>(saved.dump())));
      EXPECT_TRUE(version < kFormatVersion || written == saved) << written << '\n' << saved;
    }
  }
}

}  // namespace coverset::testing
