#include "coverset/distributions/solve.h"

#include <algorithm>
#include <cmath>

namespace coverset {

double solve(Function f, double inside, double outside, double tolerance) {
  const double value = f(inside);
  if (value >= -tolerance) return inside;
  return solve(f, Evaluation{inside, value}, Evaluation{outside, f(outside)}, tolerance);
}

// The secant method inside a bracket. It bisects whenever two steps fail to halve the error.
double solve(Function f, Evaluation atInside, Evaluation atOutside, double tolerance) {
  auto [previous, previousValue] = atInside;
  auto [current, currentValue] = atOutside;
  double inside = previous;
  double outside = current;
  if (previousValue >= -tolerance) return inside;
  double earlierError = INFINITY;
  for (int step = 0; step < 300 && !(std::abs(currentValue) <= tolerance); ++step) {
    const auto within = [&](double x) {
      return x > std::min(inside, outside) && x < std::max(inside, outside);
    };
    double next = current - currentValue * ((current - previous) / (currentValue - previousValue));
    if (!within(next) || !(std::abs(currentValue) < earlierError / 2))
      next = inside / 2 + outside / 2;
    if (!within(next)) return outside;
    earlierError = step == 0 ? INFINITY : std::abs(previousValue);
    previous = current;
    previousValue = currentValue;
    current = next;
    currentValue = f(next);
    (currentValue <= 0 ? inside : outside) = next;
  }
  return std::abs(currentValue) <= tolerance ? current : outside;
}

}  // namespace coverset
