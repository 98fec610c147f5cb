// A part of a state whose fields have no names, saved as one array. A model packs its fields as
// little-endian bytes, and a stream as doubles.
#pragma once

#include "coverset/base/archive.h"

namespace coverset {

// Unit is std::uint8_t or double.
template <class Unit>
class PackedArchive final : public Archive {
 public:
  // Appends to `written`.
  explicit PackedArchive(std::vector<Unit>& written)
      : Archive(false, kFormatVersion), written_(&written) {}
  PackedArchive(std::span<const Unit> saved, int version)
      : Archive(true, version), unread_(saved) {}

  // Refuses a part that has values left over.
  void finish() const { require(unread_.empty()); }

  bool has(Key key, bool present) override;
  std::uint32_t small(std::uint32_t value, std::size_t limit) override;

 private:
  void number(Key key, double& value) override;
  void flag(Key key, bool& value) override;
  void choice(Key key, std::size_t& index, Names names) override;
  void labels(Key key, Labels& value) override;
  void text(Key key, std::string& value) override;
  bool bytes(void* value, std::size_t size) override;
  std::size_t beginList(Key key, std::size_t length) override;
  std::size_t beginArray(Key key, Element element, std::size_t width, std::size_t length) override;
  void values(void* data, std::size_t byteCount) override;
  void beginObject(Key /*key*/) override {}
  void end() override {}

  std::vector<Unit>* written_ = nullptr;
  std::span<const Unit> unread_;
};

// Transfers, as the field `key`, the fields that `transfer(Archive&)` lists.
template <class Unit, class Transfer>
void packed(Archive& archive, Key key, Transfer transfer) {
  std::vector<Unit> units;
  if (archive.reads()) {
    archive.field(key, units);
    PackedArchive<Unit> part(units, archive.version());
    transfer(static_cast<Archive&>(part));
    part.finish();
  } else {
    PackedArchive<Unit> part(units);
    transfer(static_cast<Archive&>(part));
    archive.field(key, units);
  }
}

}  // namespace coverset
