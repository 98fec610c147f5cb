#include "coverset/base/json_values.h"

#include <charconv>
#include <cmath>

namespace coverset::saves {
namespace {

constexpr std::array kElementNames{"u8", "i32", "f32", "f64"};
constexpr std::string_view kDigits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr int kDeepest = 32;

Json tagged(const char* type, std::string data) {
  return {{"$type", type}, {"data", std::move(data)}};
}

const std::string* dataOf(const Json& value, const char* type) {
  if (!value.is_object() || value.value("$type", Json()) != type || !value.contains("data")) {
    return nullptr;
  }
  return value["data"].get_ptr<const std::string*>();
}

// Number::toString of ECMA-262: the shortest digits, with an exponent outside 1e-6 to 1e21.
std::string spelling(double value) {
  if (value == 0) return "0";
  std::array<char, 32> buffer{};
  std::to_chars(buffer.data(), &buffer.back(), std::abs(value), std::chars_format::scientific);
  const std::string shortest = buffer.data();
  const std::size_t mark = shortest.find('e');
  const int exponent = std::stoi(shortest.substr(mark + 1));
  const std::string sign = value < 0 ? "-" : "";
  if (exponent < -6 || exponent >= 21) {
    return sign + shortest.substr(0, mark + 2) + std::to_string(std::abs(exponent));
  }
  std::string digits = shortest.substr(0, mark);
  std::erase(digits, '.');
  if (exponent < 0) return sign + "0." + std::string(-exponent - 1, '0') + digits;
  const std::size_t whole = exponent + 1;
  if (digits.size() > whole) return sign + digits.insert(whole, ".");
  return sign + digits + std::string(whole - digits.size(), '0');
}

class Checksum {
 public:
  bool add(const Json& value, int depth) {
    if (depth > kDeepest) return false;
    if (value.is_string()) addText('s', value.get_ref<const std::string&>());
    if (value.is_number()) addText('n', spelling(value.get<double>()));
    if (value.is_boolean()) addText('b', value.dump());
    if (value.is_null()) addText('o', "null");
    if (!value.is_structured()) return true;
    open();
    for (const auto& [key, entry] : value.items()) {
      if (value.is_object()) addText('s', key);
      if (!add(entry, depth + 1)) return false;
    }
    return true;
  }

  void open() { ++sum_; }
  [[nodiscard]] std::uint32_t sum() const { return sum_; }

 private:
  void addUnit(std::uint32_t unit) { sum_ = (sum_ ^ unit) * 0x01000193U; }

  // JavaScript reads text as UTF-16. This is UTF-8, as nlohmann/json makes sure of a save.
  void addText(char type, std::string_view text) {
    addUnit(type);
    for (std::size_t at = 0; at < text.size();) {
      const auto lead = static_cast<std::uint8_t>(text[at++]);
      const int length = std::countl_one(lead);
      std::uint32_t point = lead & (0x7FU >> std::min(length, 7));
      for (int i = 1; i < length && at < text.size(); ++i) point = point << 6 | (text[at++] & 0x3F);
      if (point >= 0x10000) addUnit(0xD7C0 + (point >> 10));
      addUnit(point >= 0x10000 ? 0xDC00 + (point & 0x3FF) : point);
    }
  }

  std::uint32_t sum_ = 0x811c9dc5;
};

}  // namespace

Json encodeNumber(double value) {
  if (std::isnan(value)) return tagged("number", "NaN");
  if (std::isinf(value)) return tagged("number", value > 0 ? "Infinity" : "-Infinity");
  if (value == 0 && std::signbit(value)) return tagged("number", "-0");
  if (value == std::trunc(value) && std::abs(value) < 0x1p53) {
    return static_cast<std::int64_t>(value);
  }
  return value;
}

std::optional<double> decodeNumber(const Json& value) {
  if (value.is_number()) return value.get<double>();
  for (const double special : {kInfinity, -kInfinity, -0.0, std::nan("")}) {
    if (value == encodeNumber(special)) return special;
  }
  return std::nullopt;
}

Json encodeArray(Element element, std::string_view bytes) {
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < count; ++i) bits |= (bytes[at + i] & 0xFFU) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i)
      text += i > count ? '=' : kDigits[bits >> (18 - 6 * i) & 63];
  }
  return tagged(kElementNames.at(static_cast<std::size_t>(element)), std::move(text));
}

std::optional<std::string> decodeArray(const Json& value, Element element) {
  const std::string* text = dataOf(value, kElementNames.at(static_cast<std::size_t>(element)));
  if (text == nullptr) return std::nullopt;
  std::string bytes;
  std::uint32_t bits = 0;
  int held = 0;
  for (const char digit : std::string_view(*text).substr(0, text->find_last_not_of('=') + 1)) {
    const std::size_t sixBits = kDigits.find(digit);
    if (sixBits == std::string_view::npos) return std::nullopt;
    bits = bits << 6 | sixBits;
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes += static_cast<char>(bits >> held);
  }
  return bytes;
}

std::optional<std::uint32_t> checksum(const Json& kind, const Json& state) {
  Checksum total;
  total.open();
  if (!total.add(kind, 1) || !total.add(state, 1)) return std::nullopt;
  return total.sum();
}

}  // namespace coverset::saves
