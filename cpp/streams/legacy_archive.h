// Saves an object's state as a list of numbers, or restores it. A class names its fields once, in
// transfer(LegacyArchive&), and that serves both directions. Restoring refuses a value out of
// range.
#pragma once

#include <vector>

#include "coverset/base/views.h"

namespace coverset {

inline constexpr double kLargestCount = 0x1p53;

class LegacyArchive {
 public:
  // Appends to `state`.
  static LegacyArchive saving(std::vector<double>& state) { return {&state, {}}; }
  static LegacyArchive restoring(Values state) { return {nullptr, state}; }

  [[nodiscard]] bool restores() const { return written_ == nullptr; }

  void number(double& value, double min = -kInfinity, double max = kInfinity);
  void finite(double& value);
  void count(std::size_t& value, std::size_t max);
  // A list of at most `longest` numbers, none above `largest` in size.
  void list(std::vector<double>& values, std::size_t longest, double largest);
  // Refuses the state unless the condition holds.
  void require(bool intact) const;
  // Refuses a state that has numbers left over.
  void finish() const { require(next_ == saved_.size()); }

 private:
  LegacyArchive(std::vector<double>* written, Values saved) : written_(written), saved_(saved) {}

  std::vector<double>* written_;
  Values saved_;
  std::size_t next_ = 0;
};

}  // namespace coverset
