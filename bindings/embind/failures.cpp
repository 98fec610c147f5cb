// Hands a C++ exception to JavaScript. Every one is caught by a guard's `catch (...)`, so these few
// functions of the Itanium C++ ABI replace libc++abi's matching of types, 3 KB that every app would
// download. A `catch` of a type, or a rethrow, does not link.
#include <exception>
#include <new>

#include "base/wire.h"
#include "coverset/base/error.h"

namespace coverset::embind {

extern const char kInputError asm("_ZTIN8coverset10InputErrorE");
extern const char kBadAlloc asm("_ZTISt9bad_alloc");
extern const char kBadLength asm("_ZTISt20bad_array_new_length");
extern const char kLengthError asm("_ZTISt12length_error");

// Each description of a type points at one of these, which nothing reads.
extern const char kClassType asm("_ZTVN10__cxxabiv117__class_type_infoE") = 0;
extern const char kDerivedType asm("_ZTVN10__cxxabiv120__si_class_type_infoE") = 0;

namespace {

// As bindings/js/base/module.ts reads it. The code is null until something fails.
struct Failure {
  const char* code;
  const char* field;
  const char* rule;
  std::ptrdiff_t row;
  std::ptrdiff_t column;
  std::int32_t hasValue;
  double value;
};

Failure failure;
alignas(16) std::array<char, sizeof(InputError)> room;

}  // namespace

std::uintptr_t failureAddress() { return reinterpret_cast<std::uintptr_t>(&failure); }

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the ABI names them.
extern "C" {

bool coverset_free_cache();

void* __cxa_allocate_exception(std::size_t /*bytes*/) noexcept { return room.data(); }
void __cxa_free_exception(void* /*thrown*/) noexcept {}
void* __cxa_begin_catch(void* thrown) noexcept { return thrown; }
void __cxa_end_catch() noexcept {}

[[noreturn]] void __cxa_throw(void* thrown, void* type, void* (*destroy)(void*)) {
  if (type == &kInputError) {
    const InputError& error = *static_cast<InputError*>(thrown);
    failure = {error.code,
               error.field,
               error.rule,
               error.row,
               error.column,
               error.value.has_value(),
               error.value.value_or(0)};
  } else {
    const bool lacksMemory = type == &kBadAlloc || type == &kBadLength || type == &kLengthError;
    failure.code = lacksMemory ? "out-of-memory" : "internal";
  }
  if (destroy != nullptr) destroy(thrown);
  __builtin_wasm_throw(0, thrown);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace coverset::embind

void std::terminate() noexcept { __builtin_trap(); }

// `new` calls this when it fails, and tries again if it returns.
std::new_handler std::get_new_handler() noexcept {
  return [] {
    if (!coverset::embind::coverset_free_cache()) throw std::bad_alloc();
  };
}
