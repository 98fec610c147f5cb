#include "coverset/learners/rounding.h"

#include <bit>
#include <cmath>

namespace coverset {

double powerOfTwoBelow(double value) { return std::ldexp(1.0, std::ilogb(value)); }

double plainNumberBetween(double low, double high) {
  // Halves keep sums and differences of huge values finite.
  const double step = powerOfTwoBelow(high / 4 - low / 4);
  const double plain = std::rint((low / 2 + high / 2) / step) * step;
  return plain >= low && plain < high ? plain : low;
}

void roundUp(Output values) {
  constexpr std::uint64_t kDropped = (1ULL << (53 - 11)) - 1;
  for (double& value : values) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    value = std::bit_cast<double>((value > 0 ? bits + kDropped : bits) & ~kDropped);
  }
}

}  // namespace coverset
