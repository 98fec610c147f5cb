#include "coverset/streams/legacy_archive.h"

#include <cmath>

#include "coverset/base/error.h"

namespace coverset {

void LegacyArchive::require(bool intact) const {
  if (intact || !restores()) return;
  refuse("state", "is damaged or cut short", next_ == 0 ? 0 : saved_[next_ - 1],
         static_cast<std::ptrdiff_t>(next_) - 1);
}

void LegacyArchive::number(double& value, double min, double max) {
  if (!restores()) return written_->push_back(value);
  require(next_ < saved_.size());
  value = saved_[next_++];
  require(value >= min && value <= max);
}

void LegacyArchive::finite(double& value) {
  number(value);
  require(std::isfinite(value));
}

void LegacyArchive::count(std::size_t& value, std::size_t max) {
  double asNumber = value;
  number(asNumber, 0, max);
  value = static_cast<std::size_t>(asNumber);
}

void LegacyArchive::list(std::vector<double>& values, std::size_t longest, double largest) {
  std::size_t length = values.size();
  count(length, longest);
  require(length <= saved_.size() - next_);
  values.resize(length);
  for (double& value : values) number(value, -largest, largest);
}

}  // namespace coverset
