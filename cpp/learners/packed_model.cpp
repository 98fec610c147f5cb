#include "coverset/learners/packed_model.h"

#include "coverset/base/packed.h"

namespace coverset {

void PackedModel::state(Archive& archive) {
  packed<std::uint8_t>(archive, "model", [&](Archive& bytes) { parts(bytes); });
}

}  // namespace coverset
