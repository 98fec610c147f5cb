// The predictions that await feedback: records of equal length, found by id.
#pragma once

#include <vector>

#include "coverset/streams/saved_numbers.h"

namespace coverset {

class Pending {
 public:
  Pending(std::size_t recordLength, std::size_t capacity)
      : stride_(kHeader + recordLength), capacity_(capacity) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  // How many records were dropped to stay within the capacity.
  [[nodiscard]] double dropped() const { return dropped_; }
  // The id that the latest `add` dropped, or 0.
  [[nodiscard]] double lastDropped() const { return lastDropped_; }

  // Must not go below size().
  void setCapacity(std::size_t capacity) { capacity_ = capacity; }
  // Makes room, so that as many calls of `add` cannot fail.
  void reserve(std::size_t records);
  // A record for the caller to fill. Ids must rise. Drops the oldest record when full.
  double* add(double id);
  // Null if there is none. Valid until the next change.
  [[nodiscard]] double* find(double id);
  // The ids of the records that start with this number.
  [[nodiscard]] std::vector<double> idsWith(double first) const;
  // Takes what find() returned.
  void remove(double* record);

  // Read only into a new one. `lastId` is the highest id that a record may have.
  void state(Archive& archive, double lastId);

 private:
  // Each slot starts with its id and whether it is live.
  static constexpr std::size_t kHeader = 2;

  void compact();

  std::size_t stride_;
  std::size_t capacity_;
  std::vector<double> slots_;
  // The slots in use, live or dead. The rest are room.
  std::size_t used_ = 0;
  // No slot before this offset is live.
  std::size_t oldest_ = 0;
  std::size_t size_ = 0;
  double dropped_ = 0;
  double lastDropped_ = 0;
};

}  // namespace coverset
