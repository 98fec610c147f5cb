// A model that is saved as one array of bytes.
#pragma once

#include "coverset/base/archive.h"

namespace coverset {

class PackedModel : public Saveable {
 public:
  // The one field is "model".
  void state(Archive& archive) final;
  // What the bytes hold. It checks whatever predictions index by.
  virtual void parts(Archive& archive) = 0;
};

// An enum or a flag that the format holds in four bytes.
template <class Choice>
void wideChoice(Archive& archive, Choice& value, Choice last) {
  auto code = static_cast<std::size_t>(value);
  archive.count(nullptr, code, static_cast<std::size_t>(last));
  if (archive.reads()) value = static_cast<Choice>(code);
}

}  // namespace coverset
