// The score of every class, for each prediction that awaits its label. Rows may be very wide, so
// each has an allocation of its own, where Pending would move them all as it grows.
#pragma once

#include <vector>

#include "coverset/base/archive.h"

namespace coverset {

class AwaitedLabels {
 public:
  struct Entry {
    double id = 0;
    // Empty once it is removed.
    Array<double> scores;
  };

  // Makes room, so that the next `add` cannot fail.
  void reserve();
  // Ids must rise.
  void add(double id, Array<double> scores) { entries_.push_back({id, std::move(scores)}); }
  // Empty if there is none.
  [[nodiscard]] Values find(double id) const;
  // Does nothing if there is none.
  void remove(double id);

  // The id of the latest entry, or 0.
  [[nodiscard]] double lastId() const { return entries_.empty() ? 0 : entries_.back().id; }

  // Transfers the field "awaited".
  void state(Archive& archive, std::size_t classes);

 private:
  // The number of entries if there is none.
  [[nodiscard]] std::size_t placeOf(double id) const;
  void sweep();

  std::vector<Entry> entries_;
  std::size_t removed_ = 0;
};

}  // namespace coverset
