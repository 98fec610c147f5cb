#include "coverset/base/json_save.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/json_values.h"

namespace coverset {
namespace {

using saves::Json;

class JsonWriter final : public Archive {
 public:
  explicit JsonWriter(Json& state) : Archive(false, kFormatVersion), open_{&state} {}

  bool has(Key /*key*/, bool present) override { return present; }

 private:
  Json& put(Key key, Json value) {
    Json& branch = *open_.back();
    return key == nullptr ? branch.emplace_back(std::move(value)) : branch[key] = std::move(value);
  }

  void number(Key key, double& value) override { put(key, saves::encodeNumber(value)); }
  void flag(Key key, bool& value) override { put(key, value); }
  void choice(Key key, std::size_t& index, Names names) override { put(key, names[index]); }
  void text(Key key, std::string& value) override { put(key, value); }

  void labels(Key key, Labels& value) override {
    Json& list = put(key, Json::array());
    for (std::size_t code = 0; code < value.size(); ++code) {
      std::visit([&](const auto& label) { list.push_back(label); }, value[code]);
      // JavaScript would round a 64-bit identifier, and holds one as text.
      Json& last = list.back();
      if (last.is_number() && std::abs(last.get<double>()) >= 0x1p53) last = last.dump();
    }
  }

  std::size_t beginList(Key key, std::size_t length) override {
    open_.push_back(&put(key, Json::array()));
    return length;
  }

  std::size_t beginArray(Key key, Element element, std::size_t /*width*/,
                         std::size_t length) override {
    array_ = &put(key, nullptr);
    element_ = element;
    return length;
  }

  void values(void* data, std::size_t byteCount) override {
    *array_ = saves::encodeArray(element_, {static_cast<const char*>(data), byteCount});
  }

  void beginObject(Key key) override { open_.push_back(&put(key, Json::object())); }
  void end() override { open_.pop_back(); }

  std::vector<Json*> open_;
  Json* array_ = nullptr;
  Element element_ = Element::kOther;
};

class JsonReader final : public Archive {
 public:
  JsonReader(const Json& state, int version) : Archive(true, version), open_{{&state, "state"}} {}

  bool has(Key key, bool /*present*/) override { return open_.back().branch->contains(key); }

 private:
  struct Place {
    const Json* branch;
    const char* name;
    std::size_t next = 0;
  };

  // The value, which must pass the test.
  template <class Test>
  const Json& take(Key key, Test test) {
    Place& place = open_.back();
    const char* name = key == nullptr ? place.name : key;
    const Json& branch = *place.branch;
    require(key == nullptr ? place.next < branch.size() : branch.contains(key), name);
    const Json& value = key == nullptr ? branch[place.next++] : branch[key];
    require(static_cast<bool>(std::invoke(test, value)), name);
    return value;
  }

  void enter(Key key, const Json& branch) {
    open_.push_back({&branch, key == nullptr ? open_.back().name : key});
  }

  void number(Key key, double& value) override {
    value = saves::decodeNumber(take(key, saves::decodeNumber)).value_or(0);
  }
  void flag(Key key, bool& value) override { value = take(key, &Json::is_boolean); }
  void text(Key key, std::string& value) override { value = take(key, &Json::is_string); }

  void choice(Key key, std::size_t& index, Names names) override {
    take(key, [&](const Json& value) {
      index = std::ranges::find_if(names, [&](const char* name) { return value == name; }) -
              names.begin();
      return index < names.size();
    });
  }

  void labels(Key key, Labels& value) override {
    std::vector<Label> names;
    for (const Json& label : take(key, &Json::is_array)) {
      require(label.is_string() || label.is_boolean() || label.is_number_integer(), key);
      names.push_back(label.is_string()    ? Label(label.get<std::string>())
                      : label.is_boolean() ? Label(label.get<bool>())
                                           : Label(label.get<std::int64_t>()));
    }
    value = Labels::named(std::move(names));
  }

  std::size_t beginList(Key key, std::size_t /*length*/) override {
    enter(key, take(key, &Json::is_array));
    return open_.back().branch->size();
  }

  std::size_t beginArray(Key key, Element element, std::size_t width,
                         std::size_t /*length*/) override {
    take(key, [&](const Json& value) {
      std::optional<std::string> decoded = saves::decodeArray(value, element);
      if (decoded) array_ = std::move(*decoded);
      return decoded && array_.size() % width == 0;
    });
    return array_.size() / width;
  }

  void values(void* data, std::size_t byteCount) override {
    array_.copy(static_cast<char*>(data), byteCount);
  }

  void beginObject(Key key) override { enter(key, take(key, &Json::is_object)); }
  void end() override { open_.pop_back(); }

  std::vector<Place> open_;
  std::string array_;
};

[[noreturn]] void refuseSave(const char* field, const char* rule) {
  refuseAs("corrupt-save", field, rule);
}

}  // namespace

std::string writeSave(const char* kind, const Saveable& object) {
  Json save{{"format", "coverset"}, {"version", kFormatVersion}, {"kind", kind}};
  JsonWriter writer(save["state"] = Json::object());
  // One function lists the fields for both directions, and writing changes none of them.
  const_cast<Saveable&>(object).state(writer);
  save["checksum"] = saves::checksum(kind, save["state"]).value_or(0);
  try {
    return save.dump();
  } catch (const Json::type_error&) {
    refuseAs("invalid-input", "labels", "must be UTF-8, as must any other text");
  }
}

void readSave(std::string_view text, const char* kind, Saveable& blank) {
  Json save = Json::parse(text, nullptr, false);
  if (!save.is_object()) refuseSave("the save", "must be a JSON object");
  if (save["format"] != "coverset") refuseSave("format", "must be \"coverset\"");
  const Json& version = save["version"];
  if (!version.is_number_integer() || version < 1 || version > kFormatVersion) {
    refuseAs("unsupported-version", "version", "must be one that this release reads",
             saves::decodeNumber(version));
  }
  if (save["kind"] != kind) refuseSave("kind", "must be that of the class that restores it");
  const Json& state = save["state"];
  const std::optional<std::uint32_t> sum = saves::checksum(kind, state);
  if (!state.is_object() || !sum || save["checksum"] != *sum) {
    refuseSave("state", "was changed after it was saved, so the checksum differs");
  }
  JsonReader reader(state, version.get<int>());
  try {
    blank.state(reader);
  } catch (InputError& error) {
    error.code = "corrupt-save";
    throw;
  }
}

}  // namespace coverset
