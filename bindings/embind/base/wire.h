// How bulk arrays cross. They bypass Embind's own containers, which would copy a value at a time.
//
//   span, Matrix or PerRow, as a parameter   a block that JavaScript has filled, or will read
//   Array, as a parameter                    the same, but the call may take the block's memory
//   vector, Array or span, as a result       a new typed array; also as a field of a value_object
#pragma once

#include <emscripten/bind.h>

#include <vector>

#include "coverset/base/archive.h"

// In library.js.
extern "C" void coverset_copy_out(const void* data, std::size_t length, coverset::Element element);

namespace coverset::embind {

// As bindings/js/base/frame.ts writes it.
struct Block {
  void* data;
  std::size_t length;
  std::size_t columns;
  Element element;
  // Whether `data` is an allocation of its own, which JavaScript frees unless it has become null.
  bool allocated;
};

// Null gives an empty block. Throws if the block holds another kind of element.
Block& checkedBlock(Block* block, Element element);

// Where a throw leaves its account, and JavaScript looks after every call.
std::uintptr_t failureAddress();

// An address that TypeScript knows by the name that it is registered with.
template <class Tag>
struct Address {
  Block* block = nullptr;
};

// A block of floats or of doubles.
struct EitherPrecision;

template <class T>
struct TypedArray {};

// Parameter<P> says how an argument of type P crosses, and makes it from what crossed.
template <class P>
struct Parameter {
  using Wire = P;
  static P from(Wire wire) { return std::forward<P>(wire); }
};

template <class T>
struct BlockParameter {
  using Plain = std::remove_const_t<T>;
  using Wire = Address<Plain>;
  static Block& blockOf(Wire wire) { return checkedBlock(wire.block, kElementOf<Plain>); }
};

template <class T>
struct Parameter<std::span<T>> : BlockParameter<T> {
  static std::span<T> from(typename Parameter::Wire wire) {
    const Block& block = Parameter::blockOf(wire);
    return {static_cast<T*>(block.data), block.length};
  }
};

template <>
struct Parameter<PerRow> : Parameter<Values> {};

template <class T>
struct Parameter<Matrix<T>> : BlockParameter<T> {
  static Matrix<T> from(typename Parameter::Wire wire) {
    const Block& block = Parameter::blockOf(wire);
    const std::size_t rows = block.columns == 0 ? 0 : block.length / block.columns;
    return {static_cast<T*>(block.data), rows, block.columns};
  }
};

// Gives the block's own allocation, which it then no longer has, or null if it has none.
void* takeAllocation(Block& block);

template <class T>
struct Parameter<Array<T>> : BlockParameter<T> {
  static Array<T> from(typename Parameter::Wire wire) {
    Block& block = Parameter::blockOf(wire);
    const std::span<const T> values(static_cast<const T*>(block.data), block.length);
    void* taken = takeAllocation(block);
    return taken ? Array<T>::adopt(static_cast<T*>(taken), values.size()) : Array<T>(values);
  }
};

template <class List>
concept NumberList = requires(const List& list) { list.data(); } &&
                     kElementOf<typename List::value_type> != Element::kOther;

}  // namespace coverset::embind

namespace emscripten::internal {

template <class Tag>
struct BindingType<coverset::embind::Address<Tag>> {
  using WireType = coverset::embind::Block*;
  static coverset::embind::Address<Tag> fromWireType(WireType block) { return {block}; }
  static WireType toWireType(coverset::embind::Address<Tag> address, rvp::default_tag) {
    return address.block;
  }
};

template <class List>
struct NumberListBinding {
  using WireType = int;
  static WireType toWireType(const List& list, rvp::default_tag) {
    coverset_copy_out(list.data(), list.size(), coverset::kElementOf<typename List::value_type>);
    return 0;
  }
  // A value_object needs this of its fields. Only results have such fields.
  static List fromWireType(WireType) { return {}; }
};

template <class T>
  requires coverset::embind::NumberList<std::vector<T>>
struct BindingType<std::vector<T>> : NumberListBinding<std::vector<T>> {};
template <class T>
struct BindingType<coverset::Array<T>> : NumberListBinding<coverset::Array<T>> {};
template <class T>
struct BindingType<std::span<const T>> : NumberListBinding<std::span<const T>> {};

template <class List>
struct TypeID<List, std::enable_if_t<coverset::embind::NumberList<List> && IsCanonicalized<List>>> {
  static constexpr TYPEID get() {
    return LightTypeID<coverset::embind::TypedArray<typename List::value_type>>::get();
  }
};

}  // namespace emscripten::internal
