#include "coverset/base/labels.h"

#include <unordered_map>

#include "coverset/base/error.h"

namespace coverset {
namespace {

std::string spelling(const Label& label) {
  if (const auto* text = std::get_if<std::string>(&label)) return *text;
  if (const auto* truth = std::get_if<bool>(&label)) return *truth ? "true" : "false";
  return std::to_string(std::get<std::int64_t>(label));
}

}  // namespace

struct Labels::Names {
  std::vector<Label> list;
  std::unordered_map<std::string, std::int32_t> codes;

  std::int32_t add(const Label& label) {
    const auto [entry, isNew] = codes.try_emplace(spelling(label), list.size());
    if (isNew) list.push_back(label);
    return entry->second;
  }
};

Codes Codes::owning(std::vector<std::int32_t> codes) {
  const auto owned = std::make_shared<const std::vector<std::int32_t>>(std::move(codes));
  Codes result(*owned);
  result.owner_ = owned;
  return result;
}

Labels Labels::named(std::vector<Label> names) {
  const Groups distinct = Groups::of(names);
  for (std::size_t row = 0; row < names.size(); ++row) {
    const std::size_t first = distinct.codes.view()[row];
    if (first != row) refuse("labels", "must not repeat the label of another row", first, row);
  }
  return distinct.labels;
}

Label Labels::operator[](std::size_t code) const {
  return names_ ? names_->list[code] : Label(static_cast<std::int64_t>(code));
}

Codes Labels::find(std::span<const Label> ofRows) const {
  Names numbered;
  for (std::size_t code = 0; !names_ && code < count_; ++code) numbered.add((*this)[code]);
  const auto& known = (names_ ? *names_ : numbered).codes;
  std::vector<std::int32_t> codes;
  codes.reserve(ofRows.size());
  for (const Label& label : ofRows) {
    const auto entry = known.find(spelling(label));
    codes.push_back(entry == known.end() ? static_cast<std::int32_t>(count_) : entry->second);
  }
  return Codes::owning(std::move(codes));
}

Groups Groups::of(std::span<const Label> ofRows) {
  const auto names = std::make_shared<Labels::Names>();
  std::vector<std::int32_t> codes;
  codes.reserve(ofRows.size());
  for (const Label& label : ofRows) codes.push_back(names->add(label));
  Labels labels(names->list.size());
  labels.names_ = names;
  return {Codes::owning(std::move(codes)), labels};
}

}  // namespace coverset
