// Registers C++ with Embind, from which the build generates TypeScript's types.
//
// Each .cpp file of an area is a unit. `import core from "../generated/<area>/<file>.js"` gives
// TypeScript what it registers, and ships only the code that this reaches.
//
//   COVERSET_UNIT(regression_band_method) {
//     COVERSET_USES(sets_sides);  // a unit whose types these signatures name
//     exposeEnum<Sides>("Sides");
//     value_object<BandShape>("BandShape").field("sides", &BandShape::sides);
//     Class<CQR, BandMethod>("CQR")
//         .factory<&make<CQR, BandShape>>("create(shape)")
//         .method<&predict>("predict(lower, upper, query, out)");
//     expose<&intervalSizes>("intervalSizes(lower, upper, out)");
//   }
//
// Arrays cross as wire.h says. A result that is an aggregate must be a value_object. Any other
// class comes back as a handle, which JavaScript owns.
//
// Embind's own class_ and value_object would add an invoker for each function and accessors for
// each record, and much that lean.js never reads. These register the same types without them.
#pragma once

#include <bit>
#include <utility>

#include "base/guard.h"

#define COVERSET_UNIT(name)                             \
  void register_##name();                               \
  extern "C" void coverset_bind_##name() {              \
    static bool bound = false;                          \
    if (!std::exchange(bound, true)) register_##name(); \
  }                                                     \
  void register_##name()

#define COVERSET_USES(name)                              \
  extern void bind_##name() asm("coverset_bind_" #name); \
  bind_##name()

namespace coverset::embind {

using emscripten::value_array;
using emscripten::internal::GenericFunction;
using emscripten::internal::TYPEID;

template <class T>
TYPEID idOf() {
  return emscripten::internal::TypeID<T>::get();
}

// In registration.cpp. A function with an owner is that class's factory.
void registerFunction(const char* signature, unsigned count, const TYPEID* types, GenericFunction,
                      TYPEID owner);
void registerMethod(const char* signature, unsigned count, const TYPEID* types, GenericFunction,
                    TYPEID owner);
void registerClass(const char* name, TYPEID type, TYPEID pointer, TYPEID base,
                   GenericFunction upcast, GenericFunction destroy);
void registerField(TYPEID owner, const char* name, TYPEID type, GenericFunction get,
                   GenericFunction set, std::ptrdiff_t offset);

template <auto kFunction, auto kRegister, class... Rest>
[[gnu::always_inline]] inline void registerGuarded(const char* signature, Rest... rest) {
  const typename Guarded<kFunction>::Types types;
  kRegister(signature, types.getCount(), types.getTypes(),
            reinterpret_cast<GenericFunction>(&Guarded<kFunction>::call), rest...);
}

template <auto kFunction>
void expose(const char* signature) {
  registerGuarded<kFunction, &registerFunction>(signature, nullptr);
}

template <class Field>
WireOf<Field> getField(std::ptrdiff_t offset, char* record) {
  return Binding<Field>::toWireType(*reinterpret_cast<Field*>(record + offset),
                                    emscripten::internal::rvp::default_tag{});
}

template <class Field>
void setField(std::ptrdiff_t offset, char* record, WireOf<Field> wire) {
  *reinterpret_cast<Field*>(record + offset) = Binding<Field>::fromWireType(wire);
}

template <class T>
class value_object {  // NOLINT(readability-identifier-naming): as Embind names it.
 public:
  explicit value_object(const char* name) : record_(name) {}

  template <class Field, class Owner>
  [[gnu::always_inline]] value_object& field(const char* name, Field Owner::* member) {
    // A pointer to a member is its offset in the Itanium ABI.
    registerField(idOf<T>(), name, idOf<Field>(),
                  reinterpret_cast<GenericFunction>(&getField<Field>),
                  reinterpret_cast<GenericFunction>(&setField<Field>),
                  std::bit_cast<std::ptrdiff_t, Field T::*>(member));
    return *this;
  }

 private:
  emscripten::value_object<T> record_;
};

// Names the values as saves do.
template <class Enum>
void exposeEnum(const char* name) {
  emscripten::enum_<Enum> values(name);
  int index = 0;
  for (const char* spelling : namesOf(Enum{})) values.value(spelling, static_cast<Enum>(index++));
}

// A constructor, for `factory`.
template <class T, class... Parameters>
std::unique_ptr<T> make(Parameters... arguments) {
  return std::make_unique<T>(std::forward<Parameters>(arguments)...);
}

template <class T, class Base = void>
class Class {
 public:
  explicit Class(const char* name) {
    registerClass(name, idOf<T>(), idOf<emscripten::internal::AllowedRawPointer<T>>(),
                  Inherits::get(),
                  reinterpret_cast<GenericFunction>(Inherits::template getUpcaster<T>()),
                  reinterpret_cast<GenericFunction>(&emscripten::internal::raw_destructor<T>));
  }

  // A member function, or a function whose first parameter is the object.
  template <auto kFunction>
  const Class& method(const char* signature) const {
    registerGuarded<kFunction, &registerMethod>(signature, idOf<T>());
    return *this;
  }

  template <auto kFunction>
  const Class& factory(const char* signature) const {
    registerGuarded<kFunction, &registerFunction>(signature, idOf<T>());
    return *this;
  }

  // Adds `blank()`, which makes an object for a save to be read into.
  const Class& restorable() const { return factory<&make<T>>("blank"); }

 private:
  using Inherits = std::conditional_t<std::is_void_v<Base>, emscripten::internal::NoBaseClass,
                                      emscripten::base<Base>>;
};

}  // namespace coverset::embind
