// Saves and restores in the format of the npm package, so that either can open the other's saves.
// It is not part of the WebAssembly build, where JavaScript has JSON of its own.
//
//   std::string text = toJson(model);
//   auto again = restore<SplitConformal>(text);
#pragma once

#include <string>
#include <string_view>

#include "coverset/base/archive.h"

namespace coverset {

std::string writeSave(const char* kind, const Saveable& object);
// Throws an InputError whose code is "corrupt-save" or "unsupported-version".
void readSave(std::string_view text, const char* kind, Saveable& blank);

template <class Method>
std::string toJson(const Method& method) {
  return writeSave(Method::kKind, method);
}

template <class Method>
Method restore(std::string_view text) {
  Method method;
  readSave(text, Method::kKind, method);
  return method;
}

}  // namespace coverset
