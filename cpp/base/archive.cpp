#include "coverset/base/archive.h"

#include <cmath>

#include "coverset/base/error.h"

namespace coverset {
namespace {

const char* nameOf(Key key) { return key == nullptr ? "state" : key; }

}  // namespace

void Archive::refuseDamaged(const char* field) {
  refuseAs("corrupt-save", field, "is damaged or cut short");
}

void Archive::within(Key key, double& value, double min, double max) {
  field(key, value);
  if (reads_ && !(value >= min && value <= max)) {
    refuseAs("corrupt-save", nameOf(key), "is out of range", value);
  }
}

void Archive::whole(Key key, double& value, double min, double max) {
  // JavaScript could not hold it exactly.
  if (!reads_ && std::abs(value) >= 0x1p53) refuse(nameOf(key), "is out of range", value);
  within(key, value, min, max);
  require(value == std::floor(value), nameOf(key));
}

void Archive::count(Key key, std::size_t& value, std::size_t max) {
  auto narrow = static_cast<std::uint32_t>(value);
  double wide = value;
  if (bytes(&narrow, sizeof narrow)) {
    require(narrow <= max, nameOf(key));
    wide = narrow;
  } else {
    whole(key, wide, 0, std::min<double>(max, 0x1p53));
  }
  if (reads_) value = static_cast<std::size_t>(wide);
}

std::uint32_t Archive::small(std::uint32_t value, std::size_t limit) {
  field(nullptr, value);
  require(value < limit);
  return value;
}

void Archive::range(Key key, Range& value) {
  require(beginList(key, 2) == 2, nameOf(key));
  (*this)(value.min, value.max);
  end();
  require(value.min < value.max, nameOf(key));
}

}  // namespace coverset
