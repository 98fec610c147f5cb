#include <cstring>

#include "expose.h"

namespace coverset::embind::legacy {
namespace {
void destroy(double address) { delete pointerAt<Owned>(address); }
}  // namespace

const Block& blockAt(double address, Element element) {
  return checkedBlock(pointerAt<Block>(address), element);
}

void fillBlock(double address, const void* data, std::size_t length, std::size_t elementSize) {
  if (length == 0) return;
  Block& block = *pointerAt<Block>(address);
  block.data = ::operator new(length * elementSize);
  block.length = length;
  std::memcpy(block.data, data, length * elementSize);
}

EMSCRIPTEN_BINDINGS(legacy_memory) { expose<&destroy>("destroy"); }

}  // namespace coverset::embind::legacy
