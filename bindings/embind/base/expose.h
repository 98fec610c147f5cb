// Registers C++ with Embind, from which the build generates TypeScript's types.
//
// Each .cpp file of an area is a unit. `import core from "../generated/<area>/<file>.js"` gives
// TypeScript what it registers, and ships only the code that this reaches.
//
//   COVERSET_UNIT(regression_band_method) {
//     COVERSET_USES(sets_sides);                          // units whose types these signatures
//     name exposeEnum<Sides>("Sides"); value_object<BandShape>("BandShape").field("sides",
//     &BandShape::sides); Class<CQR, BandMethod>("CQR")
//         .factory<&make<CQR, BandShape>>("create(shape)")
//         .method<&predict>("predict(lower, upper, query, out)");
//     expose<&intervalSizes>("intervalSizes(lower, upper, out)");
//   }
//
// Arrays cross as wire.h says. A result that is an aggregate must be a value_object. Any other
// class comes back as a handle, which JavaScript owns. Exceptions stop here, because one that
// reached JavaScript would leak C++ stack.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "base/wire.h"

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
using emscripten::value_object;

template <class T>
concept Handle = std::is_class_v<T> && !std::is_aggregate_v<T> && !NumberList<T> &&
                 !requires { typename T::deleter_type; };

template <auto kFunction, class Result, class... Parameters>
struct Guard {
  using Returned = std::conditional_t<Handle<Result>, std::unique_ptr<Result>, Result>;

  static Returned call(typename Parameter<Parameters>::Wire... wires) {
    try {
      if constexpr (Handle<Result>) {
        return std::make_unique<Result>(
            std::invoke(kFunction, Parameter<Parameters>::from(wires)...));
      } else {
        return std::invoke(kFunction, Parameter<Parameters>::from(wires)...);
      }
    } catch (...) {
      return Returned();
    }
  }
};

template <auto kFunction, class Signature = decltype(kFunction)>
struct Guarded;
template <auto kFunction, class Result, class... Parameters>
struct Guarded<kFunction, Result (*)(Parameters...)> : Guard<kFunction, Result, Parameters...> {};
template <auto kFunction, class Result, class Self, class... Parameters>
struct Guarded<kFunction, Result (Self::*)(Parameters...)>
    : Guard<kFunction, Result, Self&, Parameters...> {};
template <auto kFunction, class Result, class Self, class... Parameters>
struct Guarded<kFunction, Result (Self::*)(Parameters...) const>
    : Guard<kFunction, Result, const Self&, Parameters...> {};

template <auto kFunction>
void expose(const char* signature) {
  emscripten::function(signature, &Guarded<kFunction>::call);
}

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
  explicit Class(const char* name) : class_(name) {}

  // A member function, or a function whose first parameter is the object.
  template <auto kFunction>
  const Class& method(const char* signature) const {
    class_.function(signature, &Guarded<kFunction>::call);
    return *this;
  }

  template <auto kFunction>
  const Class& factory(const char* signature) const {
    class_.class_function(signature, &Guarded<kFunction>::call);
    return *this;
  }

  // Adds `blank()`, which makes an object for a save to be read into.
  const Class& restorable() const { return factory<&make<T>>("blank"); }

 private:
  using Inherits = std::conditional_t<std::is_void_v<Base>, emscripten::internal::NoBaseClass,
                                      emscripten::base<Base>>;

  emscripten::class_<T, Inherits> class_;
};

}  // namespace coverset::embind
