// expose<&f>("name") makes a C++ function callable from bindings/js/core.
//
// Every argument crosses as one double, so Embind needs only one invoker for each argument count:
//
//   numbers, bool, enums        the value
//   span, Matrix, PerRow        the address of a Block, which JavaScript has filled
//   std::vector<T>&             a Block that receives the vector's contents after the call
//   const T& or T&, a class     the address of an object that a function returned
//
// A function returns nothing, a number, or an object of a class, which JavaScript then owns.
// Exceptions stop here, because one that reached JavaScript would leak C++ stack.
#pragma once

#include <emscripten/bind.h>

#include <type_traits>
#include <utility>
#include <vector>

#include "../base/wire.h"

namespace coverset::embind::legacy {

template <class T>
constexpr Element elementOf() {
  return kElementOf<std::remove_const_t<T>>;
}

template <class T>
T* pointerAt(double address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): JavaScript can hold an address only as a number.
  return reinterpret_cast<T*>(static_cast<std::uintptr_t>(address));
}

inline double addressOf(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

// Address 0 gives an empty block. Throws if the block holds another element type.
const Block& blockAt(double address, Element element);

// Copies the bytes to memory that JavaScript frees.
void fillBlock(double address, const void* data, std::size_t length, std::size_t elementSize);

struct Owned {
  virtual ~Owned() = default;
};

template <class T>
struct Box : Owned {
  explicit Box(T&& moved) : value(std::move(moved)) {}
  T value;
};

// Turns the double that crossed into an argument of type T.
template <class T>
struct Argument {
  double wire;
  T get() {
    if constexpr (std::is_reference_v<T>) {
      return static_cast<Box<std::remove_cvref_t<T>>*>(pointerAt<Owned>(wire))->value;
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(static_cast<int>(wire));
    } else {
      return static_cast<T>(wire);
    }
  }
};

template <class T>
struct Argument<std::span<T>> {
  double wire;
  std::span<T> get() {
    const Block& block = blockAt(wire, elementOf<T>());
    return {static_cast<T*>(block.data), block.length};
  }
};

template <class T>
struct Argument<Matrix<T>> {
  double wire;
  Matrix<T> get() {
    const Block& block = blockAt(wire, elementOf<T>());
    const std::size_t rows = block.columns == 0 ? 0 : block.length / block.columns;
    return {static_cast<T*>(block.data), rows, block.columns};
  }
};

template <>
struct Argument<PerRow> : Argument<Values> {};

template <class T>
struct Argument<std::vector<T>&> {
  double wire;
  std::vector<T> values{};
  std::vector<T>& get() { return values; }
  void finish() {
    blockAt(wire, elementOf<T>());
    fillBlock(wire, values.data(), values.size(), sizeof(T));
  }
};

template <auto kFunction, class Signature = decltype(kFunction)>
struct Exposed;

template <auto kFunction, class Result, class... Parameters>
struct Exposed<kFunction, Result (*)(Parameters...)> {
  template <class>
  using Wire = double;

  static double call(Wire<Parameters>... wires) {
    try {
      return run(Argument<Parameters>{wires}...);
    } catch (...) {
      recordFailure();
      return 0;
    }
  }

  static double run(Argument<Parameters>&&... arguments) {
    const auto finish = [](auto& argument) {
      if constexpr (requires { argument.finish(); }) argument.finish();
    };
    if constexpr (std::is_void_v<Result>) {
      kFunction(arguments.get()...);
      (finish(arguments), ...);
      return 0;
    } else {
      Result result = kFunction(arguments.get()...);
      (finish(arguments), ...);
      if constexpr (std::is_class_v<Result>) {
        return addressOf(static_cast<Owned*>(new Box<Result>(std::move(result))));
      } else {
        return static_cast<double>(result);
      }
    }
  }
};

template <auto kFunction>
void expose(const char* name) {
  emscripten::function((std::string("legacy_") + name).c_str(), &Exposed<kFunction>::call);
}

}  // namespace coverset::embind::legacy
