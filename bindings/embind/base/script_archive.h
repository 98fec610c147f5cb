// The archive whose other end is a plain JavaScript object: see bindings/js/base/state.ts.
#pragma once

#include "coverset/base/archive.h"

// Calls the method of that name. It sets `failed` if the method threw.
extern "C" double coverset_archive(const char* method, const char* key, double first, double second,
                                   bool* failed);

namespace coverset::embind {

class ScriptArchive final : public Archive {
 public:
  ScriptArchive(bool reads, int version) : Archive(reads, version) {}

  bool has(Key key, bool present) override { return reads() ? ask("has", key) != 0 : present; }

 private:
  static double ask(const char* method, Key key, double first = 0, double second = 0) {
    bool failed = false;
    const double answer = coverset_archive(method, key, first, second, &failed);
    if (failed) throw std::exception();
    return answer;
  }
  static double addressOf(const void* data) { return reinterpret_cast<std::uintptr_t>(data); }

  void number(Key key, double& value) override { value = ask("number", key, value); }
  void flag(Key key, bool& value) override { value = ask("flag", key, value) != 0; }
  void choice(Key key, std::size_t& index, Names names) override {
    index = ask("choice", key, addressOf(names.data()), reads() ? names.size() : index);
  }
  // Labels and text stay with JavaScript.
  void labels(Key key, Labels& value) override { value = Labels(ask("labels", key, value.size())); }
  void text(Key key, std::string& /*value*/) override { ask("text", key); }
  std::size_t beginList(Key key, std::size_t length) override { return ask("list", key, length); }
  std::size_t beginArray(Key key, Element element, std::size_t /*width*/,
                         std::size_t length) override {
    return ask("array", key, static_cast<int>(element), length);
  }
  void values(void* data, std::size_t /*byteCount*/) override {
    ask("values", nullptr, addressOf(data));
  }
  void beginObject(Key key) override { ask("object", key); }
  void end() override { ask("end", nullptr); }
};

inline void writeState(Saveable& object) {
  ScriptArchive archive(false, kFormatVersion);
  object.state(archive);
}

inline void readState(Saveable& object, int version) {
  ScriptArchive archive(true, version);
  object.state(archive);
}

}  // namespace coverset::embind
