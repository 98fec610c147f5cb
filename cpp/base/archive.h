// The one way that state is saved and restored. A class lists its fields once, in
// `void state(Archive&)`, which serves both directions and checks whatever it reads:
//
//   void state(Archive& archive) {
//     archive.field("sides", sides_);
//     archive.optional("minWidth", minWidth_, 0.0);
//     archive.require(minWidth_ >= 0, "minWidth");
//   }
//
// A field is a number, a bool, an enum that has namesOf, a Range, Labels, text, an Array or a
// vector of numbers, a vector of other fields, a std::optional of a field, or a class with its own
// `state`.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "coverset/base/array.h"
#include "coverset/base/labels.h"
#include "coverset/base/views.h"

namespace coverset {

inline constexpr int kFormatVersion = 3;

// A field's name, or null for the next entry of a list.
using Key = const char*;
// An enum's values as saves and JavaScript spell them, in order. Declare `Names namesOf(Enum)`.
using Names = std::span<const char* const>;

// The kinds of array that a save can name. A packed part also holds others.
enum class Element : std::uint8_t { kUint8, kInt32, kFloat32, kFloat64, kOther };

template <class T>
inline constexpr Element kElementOf = std::is_same_v<T, double>         ? Element::kFloat64
                                      : std::is_same_v<T, float>        ? Element::kFloat32
                                      : std::is_same_v<T, std::int32_t> ? Element::kInt32
                                      : std::is_same_v<T, std::uint8_t> ? Element::kUint8
                                                                        : Element::kOther;

class Archive {
 public:
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  [[nodiscard]] bool reads() const { return reads_; }
  // The format version of what is read, or else of this release.
  [[nodiscard]] int version() const { return version_; }

  template <class T>
  void field(Key key, T& value);

  // Fields without names: the entries of a list or of a packed part.
  template <class... T>
  void operator()(T&... values) {
    (field(nullptr, values), ...);
  }

  // A field that a save leaves out when it has this value.
  template <class T>
  void optional(Key key, T& value, const T& absent) {
    if (has(key, value != absent)) return field(key, value);
    if (reads_) value = absent;
  }

  // A field that is always written, but that older saves lack.
  template <class T>
  void newer(Key key, T& value, const T& absent) {
    if (has(key, true)) return field(key, value);
    value = absent;
  }

  // A number from min to max, and so not NaN.
  void within(Key key, double& value, double min = -kInfinity, double max = kInfinity);
  // A std::size_t, whose width differs between platforms, so `field` must not be given one.
  void count(Key key, std::size_t& value, std::size_t max);
  // A number below `limit`. Packed in bytes, it takes only as many as it needs.
  virtual std::uint32_t small(std::uint32_t value, std::size_t limit);

  // Fields that `transfer` lists, as an object of their own.
  template <class Transfer>
  void nested(Key key, Transfer transfer) {
    beginObject(key);
    transfer();
    end();
  }

  // Whether the save has this field. When writing, that is `present`.
  virtual bool has(Key key, bool present) = 0;

  // Refuses the save that is being read, unless the condition holds.
  void require(bool intact, const char* field = "state") const {
    if (!intact && reads_) refuseDamaged(field);
  }

 protected:
  Archive(bool reads, int version) : reads_(reads), version_(version) {}
  ~Archive() = default;

  // Each of these writes its argument, or reads into it.
  virtual void number(Key key, double& value) = 0;
  virtual void flag(Key key, bool& value) = 0;
  virtual void choice(Key key, std::size_t& index, Names names) = 0;
  virtual void labels(Key key, Labels& value) = 0;
  virtual void text(Key key, std::string& value) = 0;
  // Transfers a number in its own width, or returns false if this archive holds only doubles.
  virtual bool bytes(void* /*value*/, std::size_t /*size*/) { return false; }

  // These two return the length, which when writing is the one given.
  virtual std::size_t beginList(Key key, std::size_t length) = 0;
  virtual std::size_t beginArray(Key key, Element element, std::size_t width,
                                 std::size_t length) = 0;
  // The values of the array that was just begun.
  virtual void values(void* data, std::size_t byteCount) = 0;
  virtual void beginObject(Key key) = 0;
  // Ends a list or an object.
  virtual void end() = 0;

 private:
  [[noreturn]] static void refuseDamaged(const char* field);
  void whole(Key key, double& value, double min, double max);
  void range(Key key, Range& value);

  template <class T>
  void scalar(Key key, T& value);
  template <class List>
  void list(Key key, List& items);

  bool reads_;
  int version_;
};

// What can be saved: every method and model. Reading into an object that then throws leaves it fit
// only to be destroyed.
class Saveable {
 public:
  virtual ~Saveable() = default;
  virtual void state(Archive& archive) = 0;

 protected:
  Saveable() = default;
  Saveable(const Saveable&) = default;
  Saveable(Saveable&&) = default;
  Saveable& operator=(const Saveable&) = default;
  Saveable& operator=(Saveable&&) = default;
};

template <class T>
void Archive::field(Key key, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    flag(key, value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    scalar(key, value);
  } else if constexpr (std::is_enum_v<T>) {
    auto index = static_cast<std::size_t>(value);
    choice(key, index, namesOf(value));
    if (reads_) value = static_cast<T>(index);
  } else if constexpr (std::is_same_v<T, Range>) {
    range(key, value);
  } else if constexpr (std::is_same_v<T, Labels>) {
    labels(key, value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    text(key, value);
  } else if constexpr (requires { value.has_value(); }) {
    const bool present = has(key, value.has_value());
    if (reads_) value = present ? T(std::in_place) : std::nullopt;
    if (value) field(key, *value);
  } else if constexpr (requires { value.state(*this); }) {
    nested(key, [&] { value.state(*this); });
  } else {
    list(key, value);
  }
}

template <class T>
void Archive::scalar(Key key, T& value) {
  if (bytes(&value, sizeof value)) return;
  // A seed is held unsigned and saved signed, as JavaScript gave it.
  using Saved = std::conditional_t<std::is_same_v<T, std::uint64_t>, std::int64_t, T>;
  auto wide = static_cast<double>(static_cast<Saved>(value));
  if constexpr (std::is_integral_v<T>) {
    constexpr auto kLeast = static_cast<double>(std::numeric_limits<Saved>::min());
    constexpr auto kMost = static_cast<double>(std::numeric_limits<Saved>::max());
    whole(key, wide, std::max(kLeast, 1 - 0x1p53), std::min(kMost, 0x1p53 - 1));
  } else {
    number(key, wide);
  }
  if (reads_) value = static_cast<T>(static_cast<Saved>(wide));
}

template <class List>
void Archive::list(Key key, List& items) {
  using Item = typename List::value_type;
  if constexpr (std::is_arithmetic_v<Item>) {
    const std::size_t length = beginArray(key, kElementOf<Item>, sizeof(Item), items.size());
    if (reads_) items = List(length);
    values(items.data(), length * sizeof(Item));
  } else {
    const std::size_t length = beginList(key, items.size());
    if (reads_) items = List(length);
    for (Item& item : items) field(nullptr, item);
    end();
  }
}

}  // namespace coverset
