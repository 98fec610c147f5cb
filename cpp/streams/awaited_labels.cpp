#include "coverset/streams/awaited_labels.h"

#include "coverset/streams/tracker.h"

namespace coverset {

// An entry is saved as the list [id, scores].
template <>
void Archive::field(Key key, AwaitedLabels::Entry& value) {
  require(beginList(key, 2) == 2, "awaited");
  (*this)(value.id, value.scores);
  end();
}

void AwaitedLabels::reserve() {
  if (entries_.size() == entries_.capacity()) entries_.reserve(2 * entries_.size() + 1);
}

std::size_t AwaitedLabels::placeOf(double id) const {
  const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
  const bool live = found != entries_.end() && found->id == id && !found->scores.empty();
  return live ? found - entries_.begin() : entries_.size();
}

Values AwaitedLabels::find(double id) const {
  const std::size_t place = placeOf(id);
  return place < entries_.size() ? Values(entries_[place].scores) : Values();
}

void AwaitedLabels::remove(double id) {
  const std::size_t place = placeOf(id);
  if (place == entries_.size()) return;
  entries_[place].scores = {};
  // Sweeping only when half of the entries are dead costs O(1) a removal.
  if (2 * ++removed_ >= entries_.size()) sweep();
}

void AwaitedLabels::sweep() {
  std::erase_if(entries_, [](const Entry& entry) { return entry.scores.empty(); });
  removed_ = 0;
}

void AwaitedLabels::state(Archive& archive, std::size_t classes) {
  if (removed_ > 0) {
    AwaitedLabels live = *this;
    live.sweep();
    return live.state(archive, classes);
  }
  archive.field("awaited", entries_);
  if (!archive.reads()) return;
  double previous = 0;
  for (const auto& [id, scores] : entries_) {
    archive.require(id > previous && id == std::floor(id) && scores.size() == classes, "awaited");
    requireTrackable(scores);
    previous = id;
  }
}

}  // namespace coverset
