// Memory and the types that every unit uses. It is bound when the module starts.
#include <emscripten/emmalloc.h>
#include <malloc.h>

#include <new>

#include "base/expose.h"
#include "base/script_archive.h"
#include "coverset/base/error.h"

// libc++abi's own would link printf, for a message that has nowhere to go.
extern "C" [[noreturn]] void abort_message(const char* /*format*/, ...) { __builtin_trap(); }

// Embind's __getTypeName would link it too, to print an address that only an unbound type shows.
extern "C" int siprintf(char* text, const char* /*format*/, ...) { return *text = 0; }

// Keeps each block, with its 8 bytes of header, on a step of 16. That suits vector loads, and
// emmalloc would otherwise align a block by growing the one before it for good, which looks like a
// leak.
extern "C" void* malloc(std::size_t size) {
  constexpr std::size_t kStep = 16;
  constexpr std::size_t kHeaderBytes = 8;
  if (size + 2 * kStep < size) return nullptr;
  return emmalloc_memalign(kStep, (size + kHeaderBytes + kStep - 1) / kStep * kStep - kHeaderBytes);
}

namespace coverset::embind {
namespace {

std::uintptr_t allocate(double bytes) {
  if (!(bytes < 0x1p31)) throw std::bad_alloc();
  return reinterpret_cast<std::uintptr_t>(::operator new(static_cast<std::size_t>(bytes)));
}

void release(std::uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): JavaScript can hold an address only as a number.
  ::operator delete(reinterpret_cast<void*>(address));
}

double bytesInUse() {
  // emmalloc counts the header of each free region as in use, and its mallinfo miscounts the
  // regions.
  constexpr std::size_t kHeaderBytes = 2 * sizeof(std::size_t);
  std::array<std::size_t, 32> bySize{};
  const std::size_t freeRegions =
      emmalloc_compute_free_dynamic_memory_fragmentation_map(bySize.data());
  return mallinfo().uordblks - kHeaderBytes * freeRegions;
}

template <class T>
void registerElement(const char* block, const char* array) {
  emscripten::register_type<Address<T>>(block);
  emscripten::internal::_embind_register_user_type(
      emscripten::internal::TypeID<std::vector<T>>::get(), array);
}

}  // namespace

Block& checkedBlock(Block* block, Element element) {
  static Block empty{};
  if (block == nullptr) return empty;
  if (block->element != element) throw std::exception();
  return *block;
}

void* takeAllocation(Block& block) {
  if (!block.allocated) return nullptr;
  block.length = 0;
  return std::exchange(block.data, nullptr);
}

COVERSET_UNIT(base_runtime) {
  registerElement<std::uint8_t>("Block<Uint8Array>", "Uint8Array");
  registerElement<std::int32_t>("Block<Int32Array>", "Int32Array");
  registerElement<float>("Block<Float32Array>", "Float32Array");
  registerElement<double>("Block<Float64Array>", "Float64Array");
  emscripten::register_type<Address<EitherPrecision>>("Block<Float32Array | Float64Array>");
  value_array<Range>("Range").element(&Range::min).element(&Range::max);
  Class<Saveable>("Saveable").method<&writeState>("write").method<&readState>("read(version)");
  expose<&failureAddress>("failureAddress");
  expose<&allocate>("allocate(bytes)");
  expose<&release>("release(address)");
  expose<&bytesInUse>("bytesInUse");
}

}  // namespace coverset::embind
