// The calls into Embind's runtime, with nothing in the arguments that lean.js does not read.
#include "base/expose.h"

namespace coverset::embind {

namespace runtime = emscripten::internal;

void registerFunction(const char* signature, unsigned count, const TYPEID* types,
                      GenericFunction call, TYPEID owner) {
  if (owner == nullptr) {
    runtime::_embind_register_function(signature, count, types, "", call, nullptr, false, false);
    return;
  }
  runtime::_embind_register_class_class_function(owner, signature, count, types, "", call, nullptr,
                                                 false, false);
}

void registerMethod(const char* signature, unsigned count, const TYPEID* types,
                    GenericFunction call, TYPEID owner) {
  runtime::_embind_register_class_function(owner, signature, count, types, "", call, nullptr, false,
                                           false, false);
}

void registerClass(const char* name, TYPEID type, TYPEID pointer, TYPEID base,
                   GenericFunction upcast, GenericFunction destroy) {
  // No signature has a pointer to a constant, so any unused id will do for it.
  runtime::_embind_register_class(type, pointer, name, base, "", nullptr, "", upcast, "", nullptr,
                                  name, "", destroy);
}

void registerField(TYPEID owner, const char* name, TYPEID type, GenericFunction get,
                   GenericFunction set, std::ptrdiff_t offset) {
  void* context = std::bit_cast<void*>(offset);
  runtime::_embind_register_value_object_field(owner, name, type, "", get, context, type, "", set,
                                               context);
}

}  // namespace coverset::embind
