#include "coverset/base/simd/members.h"
#include "base/expose.h"
#include "coverset/sets/candidates.h"

namespace coverset::embind {

COVERSET_UNIT(sets_members) {
  emscripten::constant("spareKeys", simd::kSpareKeys);
  expose<&countMembers>("countMembers(bits, starts, sizes)");
}

}  // namespace coverset::embind
