// Makes a function that JavaScript can call with nothing between: it converts its own arguments,
// and stops exceptions, because one that reached JavaScript would leak C++ stack.
#pragma once

#include <functional>
#include <memory>

#include "base/wire.h"

namespace coverset::embind {

template <class T>
using Binding = emscripten::internal::BindingType<T>;
template <class T>
using WireOf = typename Binding<T>::WireType;

template <class T>
WireOf<T> toWire(T&& value) {
  return Binding<T>::toWireType(std::forward<T>(value), emscripten::internal::rvp::default_tag{});
}

template <class T>
concept Handle = std::is_class_v<T> && !std::is_aggregate_v<T> && !NumberList<T> &&
                 !requires { typename T::deleter_type; };

template <auto kFunction, class Result, class... Parameters>
struct Guard {
  using Returned = std::conditional_t<Handle<Result>, std::unique_ptr<Result>, Result>;
  using Types =
      emscripten::internal::WithPolicies<>::ArgTypeList<Returned,
                                                        typename Parameter<Parameters>::Wire...>;

  static WireOf<Returned> call(WireOf<typename Parameter<Parameters>::Wire>... wires) {
    const auto run = [&]() __attribute__((always_inline)) -> Result {
      return std::invoke(
          kFunction, Parameter<Parameters>::from(
                         Binding<typename Parameter<Parameters>::Wire>::fromWireType(wires))...);
    };
    try {
      if constexpr (std::is_void_v<Result>) {
        run();
      } else if constexpr (Handle<Result>) {
        return new Result(run());
      } else {
        return toWire<Result>(run());
      }
    } catch (...) {
      return WireOf<Returned>();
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

}  // namespace coverset::embind
