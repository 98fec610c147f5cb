// A quick call's few numbers cross by address, because a value_object would cost about as much as
// the call. bindings/js/streams/reply.ts reads them.
#pragma once

#include <array>
#include <cstdint>

namespace coverset::embind {

// They last until the next call.
template <class... Numbers>
std::uintptr_t reply(Numbers... numbers) {
  static std::array<double, sizeof...(Numbers)> latest;
  latest = {static_cast<double>(numbers)...};
  return reinterpret_cast<std::uintptr_t>(latest.data());
}

}  // namespace coverset::embind
