// Memory and failures, as bindings/js/core sees them.
#include <emscripten/em_js.h>
#include <malloc.h>

#include <cstring>
#include <new>

#include "coverset/base/error.h"
#include "expose.h"

// clang-format off
EM_JS(int, coverset_free_cache, (), { return Module["hooks"]["onShortOfMemory"]?.() ?? false; })
// clang-format on

namespace coverset::embind {
namespace {

enum class FailureKind : std::int32_t { kNone, kInput, kMemory, kInternal };

struct Failure {
  FailureKind kind;
  const char* field;
  const char* rule;
  std::ptrdiff_t row;
  std::ptrdiff_t column;
  double value;
};

Failure failure;

double failureAddress() { return addressOf(&failure); }

constexpr std::align_val_t kAlignment{16};

// `new` calls this when it fails, and tries again if it returns.
void onShortOfMemory() {
  if (coverset_free_cache() == 0) throw std::bad_alloc();
}

void* allocateBytes(double bytes) {
  if (!(bytes < 0x1p31)) throw std::bad_alloc();
  return ::operator new(static_cast<std::size_t>(bytes), kAlignment);
}

double allocate(double bytes) { return addressOf(allocateBytes(bytes)); }
void release(double address) { ::operator delete(pointerAt<void>(address), kAlignment); }
void destroy(double address) { delete pointerAt<Owned>(address); }
double bytesInUse() { return mallinfo().uordblks; }

}  // namespace

const Block& blockAt(double address, Element element) {
  static constexpr Block kEmpty{};
  if (address == 0) return kEmpty;
  const Block& block = *pointerAt<Block>(address);
  if (block.element != element) throw std::exception();
  return block;
}

void fillBlock(double address, const void* data, std::size_t length, std::size_t elementSize) {
  if (length == 0) return;
  Block& block = *pointerAt<Block>(address);
  block.data = allocateBytes(static_cast<double>(length) * elementSize);
  block.length = length;
  std::memcpy(block.data, data, length * elementSize);
}

void recordFailure() noexcept {
  try {
    throw;
  } catch (const InputError& error) {
    failure = {FailureKind::kInput, error.field, error.rule, error.row, error.column, error.value};
  } catch (const std::bad_alloc&) {
    failure.kind = FailureKind::kMemory;
  } catch (const std::length_error&) {
    failure.kind = FailureKind::kMemory;
  } catch (...) {
    failure.kind = FailureKind::kInternal;
  }
}

EMSCRIPTEN_BINDINGS(memory) {
  std::set_new_handler(onShortOfMemory);
  expose<&failureAddress>("failureAddress");
  expose<&allocate>("allocate");
  expose<&release>("release");
  expose<&destroy>("destroy");
  expose<&bytesInUse>("bytesInUse");
}

}  // namespace coverset::embind
